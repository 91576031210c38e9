// The calls of CUDA's driver that stand in for those of its runtime that differ between CUDA 12 and
// 13, or that it lacks. The driver's interface never changes, so one library serves every toolkit.

#ifndef ACC2CUDA_RUNTIME_CUDA_DRIVER_H
#define ACC2CUDA_RUNTIME_CUDA_DRIVER_H

#include <cuda_runtime_api.h>

namespace acc2cuda::runtime::cuda {

/// A CUcontext.
using Context = void *;

/// The driver numbers its errors as the runtime does. Each is null where the driver lacks it, which
/// no driver does that CUDA's runtime accepts.
struct Driver {
  cudaError_t (*init)(unsigned flags);
  cudaError_t (*deviceName)(char *name, int bytes, int device);
  cudaError_t (*deviceMemory)(size_t *bytes, int device);
  cudaError_t (*retainContext)(Context *context, int device);
  cudaError_t (*contextState)(int device, unsigned *flags, int *isActive);
  cudaError_t (*getContext)(Context *context);
  cudaError_t (*setContext)(Context context);
  cudaError_t (*contextId)(Context context, unsigned long long *id);
  cudaError_t (*prefetch)(const void *memory, size_t bytes, int device, cudaStream_t stream);
  cudaError_t (*captureInfo)(cudaStream_t stream, cudaStreamCaptureStatus *status, void *id,
                             cudaGraph_t *graph, void *dependencies, size_t *count);
};

const Driver &driver();

/// A struct that CUDA's runtime fills, with room for what later toolkits append to it.
template <class Struct> struct Extensible : Struct {
  char later[256];
};

} // namespace acc2cuda::runtime::cuda

#endif // ACC2CUDA_RUNTIME_CUDA_DRIVER_H
