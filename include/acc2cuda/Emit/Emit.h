// Turns a plan into text: the user's files with their directives carried out, and the kernels.

#ifndef ACC2CUDA_EMIT_EMIT_H
#define ACC2CUDA_EMIT_EMIT_H

#include "acc2cuda/Plan/Plan.h"

namespace acc2cuda {

struct Output {
  /// C++: the whole file. C: the kernels, the routines and the launchers.
  std::string Cuda;
  /// C only.
  std::string HostC;
  bool HasDeviceCode = false;
  /// By the kernel's first token.
  std::map<TokenIndex, std::string> KernelNames;
};

/// Reports to P.Report where the instantiations of a template need different code.
Output emit(Program &P, const Plan &Whole, const PlanOptions &Options);

} // namespace acc2cuda

#endif // ACC2CUDA_EMIT_EMIT_H
