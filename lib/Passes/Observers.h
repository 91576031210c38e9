// Whether host code could tell that the regions before it have yet to run.
//
// It can only by calling something, such as a clock, by meeting another thread, or by touching
// memory that a kernel touches. A branch that could tell does not count against the code around it,
// since deferring can be suspended there.

#ifndef ACC2CUDA_LIB_PASSES_OBSERVERS_H
#define ACC2CUDA_LIB_PASSES_OBSERVERS_H

#include "ZeroCopy.h"

namespace acc2cuda {

/// None for code that could tell. Other code still could if it shared memory with a kernel.
using Blindness = std::optional<ZeroCopyUse>;

/// The functions that cannot tell, from end to end.
using Deferrable = std::map<const Function *, ZeroCopyUse>;

/// Answers for the code of one function.
class ObserverFinder {
public:
  ObserverFinder(const SourceText &Source, const FunctionTree &F, const Deferrable &Functions);

  Blindness judge(const Stmt &S) const;
  /// For the parts of a statement that cannot tell: whether this is a branch that could.
  bool isSuspended(const Stmt &S) const;
  /// The function, if S is a call in a loop of one that another file may have found deferrable.
  const Callee *calleeElsewhere(const Stmt &S) const;
  /// The deferrable functions that S calls, apart from the statements under it.
  std::vector<const Function *> calleesHere(const Stmt &S) const;
  /// How often such a statement may launch a kernel or call a function that does: 0, 1, or 2 for
  /// more.
  unsigned workIn(const Stmt &S) const;

  /// Another tool's pragma may be a barrier, and may want the statement after it left as it is.
  bool hasPragmaBefore(TokenRange Tokens) const;

private:
  void findPragmas();
  const Function *deferrableCallee(const Expr &E) const;
  Blindness judge(const Expr *E) const;
  Blindness judgeDirective(const Stmt &S) const;
  Blindness judgeParts(const Stmt &S) const;

  const SourceText &Source;
  const Function &Code;
  const ZeroCopyFinder ZeroCopy;
  const Deferrable &Functions;
  /// The tokens that follow other tools' pragmas, outside compute regions.
  std::set<TokenIndex> Pragmas;
  std::map<const Stmt *, const Node *> Constructs;
  mutable std::map<const Stmt *, Blindness> Judged;
};

Deferrable findDeferrable(const SourceText &Source, const Module &M);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PASSES_OBSERVERS_H
