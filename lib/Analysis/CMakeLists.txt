acc2cuda_layer(Analysis USES Program)
target_include_directories(acc2cudaAnalysis PRIVATE .)
