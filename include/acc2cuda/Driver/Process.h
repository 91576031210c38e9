// Runs other programs.

#ifndef ACC2CUDA_DRIVER_PROCESS_H
#define ACC2CUDA_DRIVER_PROCESS_H

#include "acc2cuda/Driver/Arguments.h"

#include "llvm/Support/Error.h"

namespace acc2cuda {

/// Command's first word is a path, or a name to find on PATH. Gives the exit status; a program that
/// cannot start or is killed is an error.
llvm::Expected<int> runProgram(const Arguments &Command);

struct Captured {
  int Status = 0;
  /// Standard output and standard error together.
  std::string Text;
};

llvm::Expected<Captured> captureProgram(const Arguments &Command);

/// While one lives, an interrupt stops the running program and makes runProgram fail, so that the
/// caller can tidy up. The interrupt takes its usual course when this is destroyed.
class DeferredInterrupts {
public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts &) = delete;
  DeferredInterrupts &operator=(const DeferredInterrupts &) = delete;
  ~DeferredInterrupts();

  static bool pending();
};

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_PROCESS_H
