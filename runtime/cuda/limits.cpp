// Raises CUDA's limits to what the device code needs, as far as the device can spare the memory.

#include "cuda/limits.h"

#include "core/error.h"
#include "core/settings.h"
#include "cuda/capture.h"

namespace acc2cuda::runtime::cuda {
namespace {

// The fractions of the free memory that each may take unasked.
constexpr size_t stackShare = 8;
constexpr size_t heapShare = 32;
constexpr size_t workShare = 8;

// For messages: a device that has failed no longer answers.
constinit std::atomic<size_t> lastStack = 0;
constinit std::atomic<size_t> lastHeap = 0;

} // namespace

size_t DeviceLimits::set(cudaLimit limit, const char *variable, size_t atLeast) const {
  size_t now = 0;
  check(device, cudaDeviceGetLimit(&now, limit), "reading its limits");
  const std::optional<size_t> asked = environmentBytes(variable);
  const size_t wanted = asked.value_or(std::max(now, atLeast));
  if (wanted == now)
    return now;
  const cudaError_t error = cudaDeviceSetLimit(limit, wanted);
  if (error == cudaSuccess)
    return wanted;
  // The heap is fixed once a kernel has used it.
  static_cast<void>(cudaGetLastError());
  if (asked && applied == 0)
    fail(acc_error_device_init,
         format("device %d cannot have the %zu bytes that NV_%s asks for: %s", device, wanted,
                variable, cudaGetErrorString(error)),
         error);
  return now;
}

void DeviceLimits::applyNewNeeds() {
  const std::scoped_lock lock(mutex);
  const BesideCapture beside;
  const size_t version = programNeeds.version;
  const size_t free = backend::freeMemory(device);
  const size_t stack = std::min(programNeeds.stackBytes.load(),
                                free / stackShare / backend::properties(device).threads());
  const size_t share = programNeeds.workBytes != 0 ? workShare : heapShare;
  lastStack = set(cudaLimitStackSize, "ACC_CUDA_STACKSIZE", stack);
  lastHeap = heap =
      set(cudaLimitMallocHeapSize, "ACC_CUDA_HEAPSIZE", programNeeds.usesHeap ? free / share : 0);
  applied = version;
}

std::string DeviceLimits::suspicions(cudaError_t error) {
  const bool isBadAddress = error == cudaErrorIllegalAddress || error == cudaErrorLaunchFailure ||
                            error == cudaErrorInvalidAddressSpace;
  std::string text;
  if (error == cudaErrorHardwareStackError || (isBadAddress && programNeeds.stackBytes != 0))
    text += format("\nrecursion may have overflowed a thread's stack of %zu bytes; "
                   "NV_ACC_CUDA_STACKSIZE raises that",
                   lastStack.load());
  if (isBadAddress && programNeeds.usesHeap)
    text += format("\nmalloc or new may have exhausted the device's heap of %zu bytes; "
                   "NV_ACC_CUDA_HEAPSIZE raises that",
                   lastHeap.load());
  return text;
}

} // namespace acc2cuda::runtime::cuda
