// Whether host code and kernels may meet in managed or mapped memory that the runtime does not see.

#ifndef ACC2CUDA_LIB_PASSES_ZEROCOPY_H
#define ACC2CUDA_LIB_PASSES_ZEROCOPY_H

#include "Pass.h"

namespace acc2cuda {

/// Which sides may touch such memory.
struct ZeroCopyUse {
  bool ByHost = false;
  bool ByKernels = false;

  ZeroCopyUse &operator|=(ZeroCopyUse Other) {
    ByHost |= Other.ByHost;
    ByKernels |= Other.ByKernels;
    return *this;
  }
  friend bool operator==(ZeroCopyUse, ZeroCopyUse) = default;
};

/// Answers for the code of one function.
class ZeroCopyFinder {
public:
  ZeroCopyFinder(const SourceText &Source, const Function &F);

  ZeroCopyUse ofHostCode(const Effects &Does) const;
  /// What the host reads for a directive's clauses.
  ZeroCopyUse ofClauses(const Stmt &S) const;
  /// Its kernels, and what the host reads in order to launch them.
  ZeroCopyUse ofRegion(const Node &Region) const;

private:
  bool mayBeShared(const Variable &V) const;

  VariableSet Escaped;
  /// The function's own static variables, which no other can name.
  VariableSet Statics;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PASSES_ZEROCOPY_H
