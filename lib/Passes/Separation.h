// Finds the parameters of a kernel that can be `__restrict__`.
//
// The user's own `restrict` does not carry over, since nvcc reads more into it than C does:
// - it denies the copies of the pointer that the host made before the region;
// - a value read before a barrier is taken to hold after it, whatever other threads wrote;
// - if the kernel never writes through the pointer, a load that may be from it or from another
//   array, as in `c ? a[i] : b[i]`, bypasses the thread's own stores to the other.
// So only written arrays are marked, which is enough to keep them apart from those that are read.

#ifndef ACC2CUDA_PASSES_SEPARATION_H
#define ACC2CUDA_PASSES_SEPARATION_H

#include "Pass.h"

namespace acc2cuda {

struct Separation {
  /// The parameters by which the kernel comes to the program's memory.
  std::vector<const Variable *> Routes;
  VariableSet Proved;
  /// Those, and more, if Condition holds at launch.
  VariableSet Checked;
  HostExpr Condition;
};

Separation findSeparation(const Node &Kernel, const CodegenOptions &Options);

/// Whether a kernel spells the parameter in a way that takes the qualifier.
bool canQualify(const Variable &V);

void qualify(op::Kernel &Version, const VariableSet &Restricted);

} // namespace acc2cuda

#endif // ACC2CUDA_PASSES_SEPARATION_H
