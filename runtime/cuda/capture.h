// What it takes for work to be captured in a CUDA graph of the program's.

#ifndef ACC2CUDA_RUNTIME_CUDA_CAPTURE_H
#define ACC2CUDA_RUNTIME_CUDA_CAPTURE_H

#include "cuda/calls.h"

#include <functional>

namespace acc2cuda::runtime::cuda {

bool isCapturing(cudaStream_t stream);

/// Calls `release`, which may not call CUDA, once the graph that `stream` is adding to is gone with
/// all its copies and launches.
void keepWithGraph(int device, cudaStream_t stream, std::function<void()> release);

/// For a scope, allows the calls that CUDA takes for mistakes while any stream is being captured.
class BesideCapture {
public:
  BesideCapture() { static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode)); }
  BesideCapture(const BesideCapture &) = delete;
  BesideCapture &operator=(const BesideCapture &) = delete;
  ~BesideCapture() { static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode)); }

private:
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
};

} // namespace acc2cuda::runtime::cuda

#endif // ACC2CUDA_RUNTIME_CUDA_CAPTURE_H
