// Checked calls of CUDA, on the right device.

#ifndef ACC2CUDA_RUNTIME_CUDA_CALLS_H
#define ACC2CUDA_RUNTIME_CUDA_CALLS_H

#include "core/backend.h"
#include "cuda/driver.h"

namespace acc2cuda::runtime::cuda {

[[noreturn]] void failCall(int device, cudaError_t error, const char *doing);

/// `doing` completes "while ...". Once CUDA is being unloaded at exit there is nothing left to do
/// or to lose, so that is no failure.
inline void check(int device, cudaError_t error, const char *doing) {
  if (error != cudaSuccess && error != cudaErrorCudartUnloading)
    failCall(device, error, doing);
}

/// For cudaStreamQuery and cudaEventQuery.
inline bool checkDone(int device, cudaError_t error) {
  if (error == cudaErrorNotReady)
    return false;
  check(device, error, "testing whether work is done");
  return true;
}

/// For an allocation: false if there is no room, which is then hidden from the program's own
/// cudaGetLastError.
inline bool checkRoom(int device, cudaError_t error) {
  if (error == cudaErrorMemoryAllocation)
    static_cast<void>(cudaGetLastError());
  else
    check(device, error, "allocating memory");
  return error == cudaSuccess;
}

inline cudaStream_t native(Stream stream) { return static_cast<cudaStream_t>(stream); }

int attributeOf(int device, cudaDeviceAttr which);

/// The device's primary context, which CUDA's runtime uses too. It is started if need be.
Context contextOf(int device);
/// The same, even after a reset.
Context startContext(int device);

/// Makes a device current for a scope, and then leaves the thread as it was. cudaSetDevice could
/// not do that for a thread that had no device, and would start device 0 for it.
class OnDevice {
public:
  explicit OnDevice(int device) : wanted(contextOf(device)), previous(wanted) {
    check(device, driver().getContext(&previous), "finding the current device");
    if (previous != wanted)
      check(device, driver().setContext(wanted), "selecting it");
  }
  OnDevice(const OnDevice &) = delete;
  OnDevice &operator=(const OnDevice &) = delete;
  ~OnDevice() {
    if (previous != wanted)
      static_cast<void>(driver().setContext(previous));
  }

private:
  Context wanted;
  Context previous;
};

} // namespace acc2cuda::runtime::cuda

#endif // ACC2CUDA_RUNTIME_CUDA_CALLS_H
