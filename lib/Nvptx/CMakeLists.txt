acc2cuda_layer(Nvptx USES DeviceCode)
target_precompile_headers(acc2cudaNvptx PRIVATE LLVM.h)
