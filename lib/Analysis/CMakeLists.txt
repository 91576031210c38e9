acc2cuda_layer(Analysis USES HostExpr)
target_precompile_headers(acc2cudaAnalysis PRIVATE ../Precompiled.h)
target_include_directories(acc2cudaAnalysis PRIVATE .)
