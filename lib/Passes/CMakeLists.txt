acc2cuda_layer(Passes USES IR Emit)
target_precompile_headers(acc2cudaPasses REUSE_FROM acc2cudaAnalysis)
