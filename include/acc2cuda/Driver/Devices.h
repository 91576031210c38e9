// The GPUs of this machine, as NVIDIA's driver reports them.

#ifndef ACC2CUDA_DRIVER_DEVICES_H
#define ACC2CUDA_DRIVER_DEVICES_H

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace acc2cuda {

struct DeviceProperties {
  std::string Name;
  /// The compute capability, such as 90.
  unsigned Architecture = 0;
  std::size_t MemoryBytes = 0;
  int Multiprocessors = 0;
  int MaxThreadsPerBlock = 0;
  int SharedBytesPerBlock = 0;
  int L2CacheBytes = 0;
  bool ManagedMemory = false;
};

struct Devices {
  /// The newest CUDA that the driver runs, such as 13000.
  int DriverVersion = 0;
  std::vector<DeviceProperties> List;
};

/// Needs no CUDA Toolkit. The error says why there is no GPU to use.
llvm::Expected<Devices> findDevices();

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_DEVICES_H
