// Notices a thread that spins, waiting for work which the emulator runs only after it.

#ifndef ACC2CUDA_RUNTIME_EMULATOR_WATCHDOG_H
#define ACC2CUDA_RUNTIME_EMULATOR_WATCHDOG_H

#include "core/memory.h"

namespace acc2cuda::emulator {

/// A hash of some bytes, and of what `seed` is the hash of.
uint64_t digestOf(runtime::Range bytes, uint64_t seed = 0);

/// While one lives, its host thread runs a kernel. If a thread of that kernel provably never ends,
/// that is an error, and if a block merely takes very long, there is a warning.
class KernelWatch {
public:
  /// `digestOfMemory` covers all that the devices hold.
  KernelWatch(int device, const char *name, uint64_t (*digestOfMemory)());
  KernelWatch(const KernelWatch &) = delete;
  KernelWatch &operator=(const KernelWatch &) = delete;
  ~KernelWatch();

  const int device;
  const char *const name;
  uint64_t (*const digestOfMemory)();
};

/// While one lives, a kernel is queued that may write memory which the host can see. There is a
/// warning if the host thread that made it spins.
class HostWatch {
public:
  HostWatch();
  HostWatch(const HostWatch &) = delete;
  HostWatch &operator=(const HostWatch &) = delete;
  ~HostWatch();
};

} // namespace acc2cuda::emulator

#endif // ACC2CUDA_RUNTIME_EMULATOR_WATCHDOG_H
