// The device code that Clang compiled, as acc2cuda/host/module.h describes it.

#ifndef ACC2CUDA_RUNTIME_CUDA_MODULES_H
#define ACC2CUDA_RUNTIME_CUDA_MODULES_H

#include <atomic>
#include <cstddef>

namespace acc2cuda::runtime::cuda {

/// Costs nothing in a program whose device code holds no address of a function or a class.
class DeviceModules {
public:
  explicit DeviceModules(int device) : device(device) {}

  /// Gives new modules the addresses of the host. The device is current.
  void relocate() {
    if (relocated != relocatable)
      relocateNewModules();
  }

  /// How many modules need that.
  static inline std::atomic<size_t> relocatable = 0;

private:
  void relocateNewModules();

  const int device;
  std::atomic<size_t> relocated = 0;
};

} // namespace acc2cuda::runtime::cuda

#endif // ACC2CUDA_RUNTIME_CUDA_MODULES_H
