// Asks libcuda, loaded at run time, so that acc2cuda builds and runs where there is none.

#include "acc2cuda/Driver/Devices.h"

#include <dlfcn.h>

namespace acc2cuda {
namespace {

/// The numbers that CUDA's driver interface gives these attributes.
enum class Attribute : std::uint8_t {
  MaxThreadsPerBlock = 1,
  SharedBytesPerBlock = 8,
  Multiprocessors = 16,
  L2CacheBytes = 38,
  MajorVersion = 75,
  MinorVersion = 76,
  ManagedMemory = 83
};

struct CudaDriver {
  void *Library;

  /// Gives CUDA's status, which is 0 for success.
  template <typename... Types> int call(const char *Name, Types... Values) const {
    auto *Function = reinterpret_cast<int (*)(Types...)>(dlsym(Library, Name));
    return Function ? Function(Values...) : -1;
  }

  int attribute(Attribute Which, int Device) const {
    int Value = 0;
    call("cuDeviceGetAttribute", &Value, static_cast<int>(Which), Device);
    return Value;
  }
};

} // namespace

static DeviceProperties describe(const CudaDriver &Driver, int Number) {
  int Device = 0;
  Driver.call("cuDeviceGet", &Device, Number);
  char Name[256] = "";
  Driver.call("cuDeviceGetName", &Name[0], static_cast<int>(sizeof Name), Device);

  DeviceProperties Found;
  Found.Name = Name;
  Driver.call("cuDeviceTotalMem_v2", &Found.MemoryBytes, Device);
  Found.Architecture = Driver.attribute(Attribute::MajorVersion, Device) * 10 +
                       Driver.attribute(Attribute::MinorVersion, Device);
  Found.Multiprocessors = Driver.attribute(Attribute::Multiprocessors, Device);
  Found.MaxThreadsPerBlock = Driver.attribute(Attribute::MaxThreadsPerBlock, Device);
  Found.SharedBytesPerBlock = Driver.attribute(Attribute::SharedBytesPerBlock, Device);
  Found.L2CacheBytes = Driver.attribute(Attribute::L2CacheBytes, Device);
  Found.ManagedMemory = Driver.attribute(Attribute::ManagedMemory, Device) != 0;
  return Found;
}

llvm::Expected<Devices> findDevices() {
  const CudaDriver Driver{dlopen("libcuda.so.1", RTLD_NOW)};
  if (!Driver.Library)
    return llvm::createStringError("NVIDIA's driver (libcuda.so.1) is not installed");
  if (const int Status = Driver.call("cuInit", 0U)) {
    const char *Why = "unknown error";
    Driver.call("cuGetErrorString", Status, &Why);
    return llvm::createStringError(llvm::Twine("NVIDIA's driver says: ") + (Why ? Why : "error"));
  }
  Devices Found;
  Driver.call("cuDriverGetVersion", &Found.DriverVersion);
  int Count = 0;
  Driver.call("cuDeviceGetCount", &Count);
  if (Count == 0)
    return llvm::createStringError("NVIDIA's driver reports no GPU");
  for (int Number = 0; Number < Count; ++Number)
    Found.List.push_back(describe(Driver, Number));
  return Found;
}

} // namespace acc2cuda
