acc2cuda_layer(Frontend USES Program Clang)
target_precompile_headers(acc2cudaFrontend PRIVATE Clang.h)
