// By which calls and variables a statement can come to a piece of memory.

#include "acc2cuda/Analysis/Routes.h"

#include "Trees.h"
#include "Uses.h"

namespace acc2cuda {

std::vector<const Function *> calleesOf(const Stmt &S) {
  std::vector<const Function *> Found;
  std::set<const Function *> Seen;
  const auto Add = [&](const Expr &E) {
    const Function *Called = E.Target != nullptr ? E.Target->Definition : nullptr;
    if (Called != nullptr && Seen.insert(Called).second)
      Found.push_back(Called);
    return true;
  };
  walkExpressions(S, Add);
  for (size_t Next = 0; Next < Found.size();)
    walkExpressions(*Found[Next++]->Body, Add);
  return Found;
}

static bool makesAddresses(const Stmt &S) {
  bool Found = false;
  walkExpressions(S, [&](const Expr &E) {
    Found = Found || (E.Kind == ExprKind::Cast && isPointer(E) && isIntegral(E.Operands[0]->Ty) &&
                      !E.Operands[0]->Value);
    return !Found;
  });
  return Found;
}

bool hasHiddenRoutes(const Stmt &S) {
  const Uses &Used = usesOf(S);
  const auto LeadsToPointers = [](const auto &Entry) {
    const auto &[V, Its] = Entry;
    return Its.IsMentioned && !Its.IsDeclared &&
           holdsPointers(hasKind(V->Ty, TypeKind::Pointer) ? V->Ty->Element : V->Ty);
  };
  return Used.CallsUnknown || !Used.GlobalsRead.empty() || !Used.GlobalsWritten.empty() ||
         std::ranges::any_of(Used.Variables, LeadsToPointers) || makesAddresses(S) ||
         std::ranges::any_of(calleesOf(S),
                             [](const Function *F) { return makesAddresses(*F->Body); });
}

static bool isOwnVariable(const Variable &V) {
  return !V.IsReference && (V.Where == Storage::Local || V.Where == Storage::Parameter);
}

bool mayBeCopied(const Stmt &S, const Variable &V) {
  const VariableUse Its = usesAround(S).of(V);
  return !isOwnVariable(V) || Its.IsAddressed || (Its.Through & AnyLeak);
}

bool isAsPassed(const Stmt &S, const Variable &V) {
  return V.Where == Storage::Parameter && !V.IsReference &&
         !(usesAround(S).of(V).Own & (AnyWrite | LeaksWritable));
}

} // namespace acc2cuda
