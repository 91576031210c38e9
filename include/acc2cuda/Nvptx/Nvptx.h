// Compiles the device code of a generated file that nvcc cannot take.
//
//   CUDA --Clang, as C++ for the host--> LLVM IR --what kernels reach, retargeted--> PTX
//
// So every type has the host's layout, and every library sees the host's macros. What needs an
// operating system shows after optimisation, as a use of something that no one defines.

#ifndef ACC2CUDA_NVPTX_NVPTX_H
#define ACC2CUDA_NVPTX_NVPTX_H

#include "acc2cuda/Nvptx/DeviceImage.h"
#include "acc2cuda/Source/Diagnostics.h"
#include "acc2cuda/Source/HostPreprocessor.h"

#include <optional>

namespace acc2cuda {

struct NvptxOptions {
  /// The generated text, and a name for it that is beside the source.
  std::string Text;
  std::string Path;
  /// What Clang needs to parse it.
  std::vector<std::string> Flags;
  HostPreprocessor Host;
  /// The files whose lines messages are to name.
  std::vector<std::string> UserFiles;
  std::string RuntimeHeaders;
  /// The source of runtime/device/.
  std::string Library;
  /// CUDA's bitcode of <math.h>. Without it the code is only checked.
  std::string Libdevice;
  /// The oldest compute capability to run on.
  unsigned Architecture = 75;
  bool IsRelocatable = false;
  /// The user's code has a virtual call whose target is not known.
  bool HasVirtualCalls = false;
  bool FusesMultiplyAdd = true;
  bool HasFastMath = false;
  bool FlushesDenormals = false;
  bool KeepsLines = false;
};

/// Gives nothing if it adds to Errors.
std::optional<DeviceImage> compileDeviceCode(const NvptxOptions &Options,
                                             std::vector<Diagnostic> &Errors);

} // namespace acc2cuda

#endif // ACC2CUDA_NVPTX_NVPTX_H
