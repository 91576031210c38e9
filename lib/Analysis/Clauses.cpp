// Reads a directive's clauses together with their typed expressions.

#include "acc2cuda/Analysis/Clauses.h"

namespace acc2cuda {

std::vector<ClauseUse> clausesOf(const Stmt &Directive) {
  std::vector<ClauseUse> Result;
  for (const Clause &Each : Directive.Pragma->Clauses)
    Result.push_back({&Each, &Directive});
  return Result;
}

VariableSet variablesIn(llvm::ArrayRef<ClauseUse> Clauses, ClauseKind Kind) {
  VariableSet Result;
  forEachOperand(Clauses, Kind, [&](const ClauseUse &Use, const Operand &Item) {
    if (const Variable *V = Use.variableOf(Item))
      Result.insert(V);
  });
  return Result;
}

} // namespace acc2cuda
