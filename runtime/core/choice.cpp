// Weighs the program's own calls of CUDA, the main thread's choice and the environment.

#include "core/choice.h"

#include "core/runtime.h"
#include "core/settings.h"

#include <sys/syscall.h>
#include <unistd.h>

namespace acc2cuda::runtime {
namespace {

constinit std::atomic<int> mainThreadsDevice = -1;

std::optional<int> namedDevice() { return environmentNumber("ACC_DEVICE_NUM", 0); }

/// All that one thread can see of another's cudaSetDevice.
std::optional<int> onlyStartedDevice() {
  std::optional<int> found;
  for (int number = 0, count = backend::deviceCount(); number < count; ++number)
    if (backend::isStarted(number) && std::exchange(found, number))
      return std::nullopt;
  return found;
}

} // namespace

// glibc 2.28 has no gettid.
bool isMainThread() { return syscall(SYS_gettid) == getpid(); }

int defaultDeviceNumber() { return namedDevice().value_or(0); }

int currentDeviceNumber() {
  if (thisThread.deviceNumber >= 0)
    return thisThread.deviceNumber;
  const std::optional<int> named = namedDevice();
  // Any call of CUDA puts a thread on device 0, so that is less of a choice than the variable.
  if (const std::optional<int> own = backend::deviceOfThread(); own && (*own != 0 || !named))
    return *own;
  if (const int inherited = mainThreadsDevice; inherited >= 0)
    return inherited;
  return named || isMainThread() ? named.value_or(0) : onlyStartedDevice().value_or(0);
}

void noteDeviceOfThread(int number) {
  if (isMainThread())
    mainThreadsDevice = number;
}

} // namespace acc2cuda::runtime
