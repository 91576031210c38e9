// Finds the machine's GPUs, says why they cannot be used, and keeps their contexts.

#include "core/error.h"
#include "cuda/calls.h"

#include <atomic>
#include <glob.h>

namespace acc2cuda::runtime {
namespace cuda {
namespace {

struct Census {
  int devices = 0;
  cudaError_t error = cudaSuccess;
};

const Census &census() {
  static const Census found = [] {
    Census result;
    result.error = cudaGetDeviceCount(&result.devices);
    if (result.error != cudaSuccess) {
      result.devices = 0;
      static_cast<void>(cudaGetLastError());
    }
    return result;
  }();
  return found;
}

std::atomic<Context> &slotOf(int device) {
  static auto *const slots = new std::atomic<Context>[census().devices]();
  return slots[device];
}

/// The kernel's module makes these, whether or not the program can find the driver's library.
bool hasDeviceFiles() {
  glob_t found = {};
  const bool any = glob("/dev/nvidia[0-9]*", GLOB_NOSORT, nullptr, &found) == 0;
  globfree(&found);
  return any;
}

std::string describeVersion(int version) {
  return format("CUDA %d.%d", version / 1000, version % 1000 / 10);
}

/// 0 if there is no driver, or only the stub that a toolkit has for linking.
int driverVersion() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

// The runtime may still be starting, so a failure here cannot go through failOnDevice.
void requireAnswer(int device, cudaError_t error) {
  if (error != cudaSuccess)
    fail(acc_error_device_init,
         format("device %d cannot be queried: %s", device, cudaGetErrorString(error)), error);
}

} // namespace

int attributeOf(int device, cudaDeviceAttr which) {
  int value = 0;
  requireAnswer(device, cudaDeviceGetAttribute(&value, which, device));
  return value;
}

Context startContext(int device) {
  Context context = nullptr;
  if (const cudaError_t error = driver().retainContext(&context, device); error != cudaSuccess)
    fail(acc_error_device_init,
         format("device %d cannot be initialised: %s\n"
                "choose another with ACC_DEVICE_NUM, or the host with ACC_DEVICE_TYPE=host",
                device, cudaGetErrorString(error)),
         error);
  return slotOf(device) = context;
}

Context contextOf(int device) {
  Context known = slotOf(device);
  return known ? known : startContext(device);
}

} // namespace cuda

int backend::deviceCount() { return cuda::census().devices; }

const char *backend::whyNoDevice() {
  return cuda::driverVersion() == 0 ? "there is no NVIDIA driver" : "the driver finds none";
}

std::string backend::whyDevicesAreUnusable() {
  const cudaError_t error = cuda::census().error;
  if (error == cudaSuccess || error == cudaErrorNoDevice)
    return "";
  const int version = cuda::driverVersion();
  if (version == 0)
    return cuda::hasDeviceFiles()
               ? "this machine has a GPU, but the program finds no driver for it in libcuda.so.1\n"
                 "take the toolkit's 'stubs' folder out of LD_LIBRARY_PATH, or give a container "
                 "the host's driver"
               : "";
  // A login node may have the compute nodes' driver.
  if (const auto init = cuda::driver().init; init && init(0) == cudaErrorNoDevice)
    return "";
  if (error != cudaErrorInsufficientDriver)
    return format("the NVIDIA driver, for %s, does not start: %s (%s)",
                  cuda::describeVersion(version).c_str(), cudaGetErrorString(error),
                  cudaGetErrorName(error));
  return format("the NVIDIA driver is too old: it runs %s, and the program was built with a later "
                "toolkit\nbuild with CUDA Toolkit %d, or have the driver updated",
                cuda::describeVersion(version).c_str(), std::max(version / 1000, 12));
}

std::optional<int> backend::deviceOfThread() {
  cuda::Context current = nullptr;
  int device = 0;
  if (deviceCount() == 0 || cuda::driver().getContext(&current) != cudaSuccess || !current ||
      cudaGetDevice(&device) != cudaSuccess)
    return std::nullopt;
  return device;
}

bool backend::isStarted(int device) {
  unsigned flags = 0;
  int isActive = 0;
  return cuda::driver().contextState(device, &flags, &isActive) == cudaSuccess && isActive != 0;
}

Properties backend::properties(int device) {
  char name[256] = "";
  size_t memory = 0;
  cuda::requireAnswer(device, cuda::driver().deviceName(name, sizeof name, device));
  cuda::requireAnswer(device, cuda::driver().deviceMemory(&memory, device));
  const auto attribute = [&](cudaDeviceAttr which) {
    return static_cast<unsigned>(cuda::attributeOf(device, which));
  };
  return {.name = name,
          .vendor = "NVIDIA",
          .driver = cuda::describeVersion(cuda::driverVersion()),
          .memory = memory,
          .multiprocessors = attribute(cudaDevAttrMultiProcessorCount),
          .threadsPerMultiprocessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
          .blocksPerMultiprocessor = attribute(cudaDevAttrMaxBlocksPerMultiprocessor),
          .sharedPerMultiprocessor = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor),
          .sharedPerBlock = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)};
}

} // namespace acc2cuda::runtime
