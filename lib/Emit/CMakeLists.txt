acc2cuda_layer(Emit Batches.cpp Comparison.cpp DataCalls.cpp DeviceBody.cpp Emit.cpp Emitter.cpp
  Gaps.cpp Kernel.cpp KernelBody.cpp Layout.cpp Privates.cpp Region.cpp Rewriter.cpp Shape.cpp
  SharedMemory.cpp Signature.cpp USES Plan)
