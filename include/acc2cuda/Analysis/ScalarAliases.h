// Where a statement may come to one of its scalars under another name.

#ifndef ACC2CUDA_ANALYSIS_SCALARALIASES_H
#define ACC2CUDA_ANALYSIS_SCALARALIASES_H

#include "acc2cuda/Analysis/Dependence.h"

namespace acc2cuda {

/// Objects at equal distances that Scalar may be among, as C expressions for the host.
struct ScalarAlias {
  const Variable *Scalar = nullptr;
  std::string First;
  /// In bytes.
  std::string Stride;
  std::string Count;

  bool operator==(const ScalarAlias &) const = default;
};

/// The memory that S touches and that may be a number which it also names, where it writes one of
/// the two. Memory that the host cannot name or bound is left out.
std::vector<ScalarAlias> scalarAliasesIn(const Stmt &S, const Surroundings &Known);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_SCALARALIASES_H
