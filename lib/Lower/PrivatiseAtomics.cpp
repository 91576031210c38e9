// Finds atomic additions that a block can gather in shared memory.
//
// Integer addition may be regrouped freely, so this is legal when the kernel does nothing else with
// the array, under any name. Whether the array is small enough is found out at launch.

#include "Schedule/Schedule.h"

namespace acc2cuda {
namespace {

/// The array that an atomic adds an integer to, without looking at the result.
const Variable *countedArray(const Atomic &Each) {
  const AtomicOperation &Operation = Each.Operation;
  const Expr *Update = unwrapped(*Each.Construct->Children.front()).Value;
  const Type &T = *Operation.Target->Ty;
  if (Operation.Capture != nullptr || Update == nullptr || T.Kind != TypeKind::Integer ||
      (T.Size != 4 && T.Size != 8) || T.IsVolatile || Operation.Target->Kind != ExprKind::Subscript)
    return nullptr;
  const bool Adds =
      Update->Kind == ExprKind::Increment || ((Update->Name == "+=" || Update->Name == "-=") &&
                                              Update->Operands[1]->Ty->Kind <= TypeKind::Integer);
  return Adds ? Operation.Target->Operands[0]->Var : nullptr;
}

unsigned countMentions(const Stmt &Root, const Variable &V) {
  unsigned Count = 0;
  walkExpressions(Root, [&](const Expr &E) {
    Count += E.Var == &V ? 1 : 0;
    return true;
  });
  return Count;
}

} // namespace

void planGathering(const LowerContext &C, const Stmt &Root, Kernel &K) {
  if (!K.Launch.IsNest || !K.Body.Caches.empty())
    return;
  for (const Parameter &Given : K.Parameters) {
    const Variable &V = *Given.Var;
    const auto Counts = [&](const Atomic &Each) { return countedArray(Each) == &V; };
    const auto Updates = static_cast<unsigned>(llvm::count_if(K.Body.Atomics, Counts));
    if (Updates == 0 || Updates != countMentions(Root, V) || V.Ty->IsClass || Given.IsResult ||
        (Given.How != Passing::Address && Given.How != Passing::Reference) ||
        K.Gathered.size() == 2)
      continue;
    const AliasResult Found = mayConflictWithOthers(Root, V, launchContextOf(C, Root));
    if (Found.Kind == AliasResult::Maybe)
      continue;
    K.Gathered.push_back({&V, conjunction(Found.Conditions)});
    for (Atomic &Each : K.Body.Atomics)
      if (Counts(Each)) {
        Each.GatheredIn = &V;
        C.Report.remark(Each.Construct->Range.Begin, "schedule",
                        "each gang gathers its updates of " + quoted(V) +
                            " in shared memory, if that array takes at most 16 KiB");
      }
  }
}

} // namespace acc2cuda
