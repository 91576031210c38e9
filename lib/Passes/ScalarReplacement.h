// Finds the elements of arrays that some statements can keep in scalars instead.

#ifndef ACC2CUDA_LIB_PASSES_SCALARREPLACEMENT_H
#define ACC2CUDA_LIB_PASSES_SCALARREPLACEMENT_H

#include "Pass.h"

namespace acc2cuda {

struct ReplacedElement {
  const Variable *Array = nullptr;
  /// Made up, to stand for the element.
  const Variable *Scalar = nullptr;
  std::vector<TokenRange> Mentions;
  /// The statement before which it is loaded.
  const Stmt *FirstUser = nullptr;
  std::optional<CountedLoop> IfRuns;

  op::LoadElement load() const { return {Scalar, Mentions.front(), IfRuns}; }
  op::StoreElement store() const { return {Scalar, Mentions.front(), IfRuns}; }
};

struct Replacement {
  std::vector<ReplacedElement> Elements;
  /// For the host: that nothing else in the statements touches them.
  HostExpr Condition;
};

/// For consecutive statements of one thread, the last of which is Loop: the replacement after which
/// they write no memory, if there is one. It touches no element that they would not.
std::optional<Replacement> replaceElements(const Node &Kernel,
                                           const std::vector<const Stmt *> &Statements,
                                           const CountedLoop &Loop, MadeUp &Made, const Program &P);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PASSES_SCALARREPLACEMENT_H
