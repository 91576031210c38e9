// Finds the members that lead to other memory, and that code reaches through a call, a reference
// or a copy of their object.

#ifndef ACC2CUDA_ANALYSIS_MEMBERS_H
#define ACC2CUDA_ANALYSIS_MEMBERS_H

#include "acc2cuda/Program/Syntax.h"

namespace acc2cuda {

/// A pointer, a reference or a vector, such as `matrix.data` for `matrix(i, j)`.
struct ReachedMember {
  /// A struct, or `this`.
  const Variable *Object = nullptr;
  /// "data", or "inner.data".
  std::string Path;
  /// Null for a reference.
  const Type *Ty = nullptr;
  /// Whether the code that names Object may name it too.
  bool IsAccessible = false;
  bool IsReference = false;
};

std::vector<ReachedMember> membersReachedIndirectly(const Stmt &S);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_MEMBERS_H
