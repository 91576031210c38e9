acc2cuda_layer(Analysis USES HostExpr)
target_include_directories(acc2cudaAnalysis PRIVATE .)
