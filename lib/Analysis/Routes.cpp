// By which variables a statement can come to a piece of memory.

#include "acc2cuda/Analysis/Routes.h"

#include "Trees.h"
#include "Uses.h"

namespace acc2cuda {

static bool makesAddresses(const Stmt &S, std::set<const Function *> &Seen) {
  bool Found = false;
  walkExpressions(S, [&](const Expr &E) {
    const Function *Called = E.Target != nullptr ? E.Target->Definition : nullptr;
    Found =
        Found ||
        (E.Kind == ExprKind::Cast && isPointer(E) && isIntegral(E.Operands[0]->Ty) &&
         !E.Operands[0]->Value) ||
        (Called != nullptr && Seen.insert(Called).second && makesAddresses(*Called->Body, Seen));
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
  std::set<const Function *> Seen;
  return Used.CallsUnknown || !Used.GlobalsRead.empty() || !Used.GlobalsWritten.empty() ||
         std::ranges::any_of(Used.Variables, LeadsToPointers) || makesAddresses(S, Seen);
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
