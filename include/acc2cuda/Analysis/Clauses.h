// Reads a directive's clauses together with their typed expressions.

#ifndef ACC2CUDA_ANALYSIS_CLAUSES_H
#define ACC2CUDA_ANALYSIS_CLAUSES_H

#include "acc2cuda/Analysis/Effects.h"

#include "llvm/ADT/ArrayRef.h"

namespace acc2cuda {

/// A clause, with the directive that holds its typed expressions.
struct ClauseUse {
  const Clause *Written = nullptr;
  const Stmt *Holder = nullptr;

  explicit operator bool() const { return Written != nullptr; }
  const Expr &at(TokenRange Range) const { return *Holder->Arguments.at(Range); }
  /// The variable of an operand whose base is a plain name.
  const Variable *variableOf(const Operand &Item) const { return at(Item.Base).Var; }
};

inline bool isDirective(const Stmt &S, DirectiveKind Kind) {
  return S.Pragma != nullptr && S.Pragma->Kind == Kind;
}

std::vector<ClauseUse> clausesOf(const Stmt &Directive);

/// Calls Visit(ClauseUse, Operand) for each operand of the clauses of one kind.
template <class Visitor>
void forEachOperand(llvm::ArrayRef<ClauseUse> Clauses, ClauseKind Kind, Visitor Visit) {
  for (const ClauseUse &Use : Clauses)
    if (Use.Written->Kind == Kind)
      for (const Operand &Item : Use.Written->Operands)
        Visit(Use, Item);
}

/// The variables that the clauses of one kind name, whole or in part.
VariableSet variablesIn(llvm::ArrayRef<ClauseUse> Clauses, ClauseKind Kind);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_CLAUSES_H
