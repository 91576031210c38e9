// The sizes of a GPU's stack and heap, which CUDA leaves to the program.

#ifndef ACC2CUDA_RUNTIME_CUDA_LIMITS_H
#define ACC2CUDA_RUNTIME_CUDA_LIMITS_H

#include "core/needs.h"
#include "cuda/calls.h"

#include <mutex>

namespace acc2cuda::runtime::cuda {

class DeviceLimits {
public:
  explicit DeviceLimits(int device) : device(device) {}

  /// Meets the needs that are new, and the environment's wishes. The device is current.
  void apply() {
    if (applied != programNeeds.version)
      applyNewNeeds();
  }

  size_t heapBytes() const { return heap; }

  /// Lines for the message of an error, on each limit that may have caused it.
  static std::string suspicions(cudaError_t error);

private:
  void applyNewNeeds();
  size_t set(cudaLimit limit, const char *variable, size_t atLeast) const;

  const int device;
  std::mutex mutex;
  std::atomic<size_t> applied = 0;
  std::atomic<size_t> heap = 0;
};

} // namespace acc2cuda::runtime::cuda

#endif // ACC2CUDA_RUNTIME_CUDA_LIMITS_H
