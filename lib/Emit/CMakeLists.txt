acc2cuda_layer(Emit USES IR)
target_precompile_headers(acc2cudaEmit REUSE_FROM acc2cudaAnalysis)
