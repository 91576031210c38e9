acc2cuda_layer(Lower USES Check)
target_include_directories(acc2cudaLower PRIVATE .)
