// Turns the signal of a kernel that goes wrong into the error that a GPU would give.

#ifndef ACC2CUDA_RUNTIME_EMULATOR_FAULTS_H
#define ACC2CUDA_RUNTIME_EMULATOR_FAULTS_H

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

} // namespace acc2cuda::emulator

#endif // ACC2CUDA_RUNTIME_EMULATOR_FAULTS_H
