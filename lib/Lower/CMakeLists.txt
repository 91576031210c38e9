acc2cuda_layer(Lower USES Check IR)
target_include_directories(acc2cudaLower PRIVATE .)
