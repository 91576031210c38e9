// Parses a file with Clang and returns what the later layers need, with no Clang in it.

#ifndef ACC2CUDA_FRONTEND_FRONTEND_H
#define ACC2CUDA_FRONTEND_FRONTEND_H

#include "acc2cuda/Program/Program.h"
#include "acc2cuda/Source/HostPreprocessor.h"

#include <memory>

namespace acc2cuda {

struct FrontendOptions {
  std::string Input;
  /// The input's text, if it is not to be read from disk.
  std::optional<std::string> Contents;
  bool IsCxx = false;
  std::vector<std::string> Flags;
  HostPreprocessor Host;
  Strictness Mode = Strictness::Lenient;
  /// False where regions stay on the host, so that nothing need be fit for a device.
  bool ForDevice = true;
};

/// Check the result's Report before using the rest of it.
std::unique_ptr<Program> readProgram(const FrontendOptions &Options);

} // namespace acc2cuda

#endif // ACC2CUDA_FRONTEND_FRONTEND_H
