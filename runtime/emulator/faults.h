// Turns the signal or the exception of a kernel that goes wrong into the error that a GPU would
// give.

#ifndef ACC2CUDA_RUNTIME_EMULATOR_FAULTS_H
#define ACC2CUDA_RUNTIME_EMULATOR_FAULTS_H

#include "core/stops.h"

namespace acc2cuda::emulator {

/// While one lives, a fault on its thread is blamed on the kernel. A signal that the program or a
/// sanitizer handles is left to them.
class RunningKernel {
public:
  RunningKernel(int device, const char *name);
  RunningKernel(const RunningKernel &) = delete;
  RunningKernel &operator=(const RunningKernel &) = delete;
  ~RunningKernel();

  const int device;
  const char *const name;
};

/// For the kernel that this thread runs.
[[noreturn]] void stopKernel(const runtime::Stop &stop);

/// Runs one thread of an acc2cuda_kernel. As on a GPU, an exception ends the program.
void runThread(const void *kernel, void **arguments);

} // namespace acc2cuda::emulator

#endif // ACC2CUDA_RUNTIME_EMULATOR_FAULTS_H
