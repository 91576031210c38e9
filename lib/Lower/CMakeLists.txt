acc2cuda_layer(Lower USES Check IR)
target_include_directories(acc2cudaLower PRIVATE .)
target_precompile_headers(acc2cudaLower REUSE_FROM acc2cudaAnalysis)
