// Has the threads of a block reduce into a few copies of an array, in shared memory and atomically,
// where each would have had a whole copy of its own.

#include "BlockCopies.h"
#include "KernelQueries.h"
#include "Separation.h"
#include "acc2cuda/Analysis/AliasQuery.h"
#include "acc2cuda/Analysis/Loops.h"
#include "acc2cuda/Analysis/Updates.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

namespace {

/// Whether a thread's copy can be in registers: it is small, and unrolling makes its subscripts
/// constant.
bool fitsRegisters(const Node &Kernel, const PrivateCopy &Copy,
                   llvm::ArrayRef<ElementUpdate> Updates) {
  constexpr std::int64_t MostBytes = 128;
  const Type &T = *Copy.Var->Ty;
  const auto Bytes = static_cast<std::int64_t>(
      Copy.Section ? Copy.Section->Length.number().value_or(0) * T.Element->Size : T.Size);
  VariableSet Constant{Copy.Var};
  for (const Stmt *Loop : sequentialLoops(Kernel))
    if (constantTrips(*Loop))
      Constant.insert(countedLoop(*Loop)->Index);
  return Bytes > 0 && Bytes <= MostBytes && llvm::all_of(Updates, [&](const ElementUpdate &Each) {
           return llvm::all_of(effectsOf(*Each.Target).Mentioned,
                               [&](const Variable *V) { return V->Value || Constant.contains(V); });
         });
}

struct Candidate {
  Reduction Of;
  std::vector<ElementUpdate> Updates;
  HostExpr Condition;
};

std::optional<Candidate> consider(const Node &Kernel, const Reduction &R, const Program &P) {
  const auto &K = Kernel.get<op::Kernel>();
  const Variable &V = *R.Copy.Var;
  if ((!R.Copy.Section && V.Ty->Kind != TypeKind::Array) || R.IsGangWide ||
      R.NaNs == NaNRule::Takes || parameterFor(K, V)->How == Passing::Temporary ||
      hasOwnCopy(Kernel, V))
    return std::nullopt;
  const std::optional<std::vector<ElementUpdate>> Updates = updatesOf(*K.Root, V, R.Operator);
  const auto IsEdited = [&](const ElementUpdate &Each) {
    return isEdited(P, Each.Range) || isEdited(P, Each.Target->Range);
  };
  if (!Updates || Updates->empty() || llvm::any_of(*Updates, IsEdited) ||
      fitsRegisters(Kernel, R.Copy, *Updates))
    return std::nullopt;
  // Under another name, the kernel must go on seeing the array as it was.
  LaunchContext Known = K.Known;
  Known.MayAskDevice = false;
  const AliasResult Found = mayConflictWithOthers(*K.Root, V, Known);
  if (Found.Kind == AliasResult::Maybe)
    return std::nullopt;
  return Candidate{R, *Updates, conjunction(Found.Conditions)};
}

void rewrite(Node &Kernel, const Candidate &Chosen) {
  const Variable &V = *Chosen.Of.Copy.Var;
  Node &Body = Kernel.Children.front();
  std::erase_if(Body.Children, [&](const Node &Each) {
    return Each.is<op::DeclareAccumulator>() &&
           Each.get<op::DeclareAccumulator>().Of.Copy.Var == &V;
  });
  // No other name reaches it, and the kernel only ever updates it atomically or after a barrier.
  Parameter &Given = *std::ranges::find(Kernel.get<op::Kernel>().Parameters, &V, &Parameter::Var);
  Given.IsResult = false;
  Given.IsRestrict = canQualify(V);
  for (const ElementUpdate &Each : Chosen.Updates)
    insert(Body, {op::UpdatePrivatised{&V, Each.Target->Range,
                                       Each.Value != nullptr ? Each.Value->Range : TokenRange(),
                                       Each.Subtracts, Each.IsStatement},
                  Each.Range});
  addCopies(Kernel, {{&V}, Chosen.Of, Chosen.Updates.front().Target->Ty});
}

void privatise(Node &Kernel, const PassContext &C) {
  Node Shared = Kernel;
  HostExpr Condition;
  bool IsChanged = false;
  for (const Reduction &Each : opsOf<op::ReduceGangs>(Kernel).front()->Reductions) {
    const std::optional<Candidate> Chosen = consider(Kernel, Each, C.P);
    if (!Chosen)
      continue;
    rewrite(Shared, *Chosen);
    Condition = host::both(Condition, Chosen->Condition);
    IsChanged = true;
    C.Report.remark(Kernel.get<op::Kernel>().Root->Range.Begin, "reduction",
                    "the threads of a gang share copies of " + quoted(*Each.Copy.Var) +
                        ", which they update atomically");
  }
  if (IsChanged && Condition.empty()) {
    Kernel = std::move(Shared);
  } else if (IsChanged) {
    Shared.get<op::Kernel>().Suffix += "_shared";
    Kernel.get<op::Kernel>().IsFallback = true;
    addVersion(Kernel, Condition, std::move(Shared));
  }
}

} // namespace

void privatiseReductions(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) {
    if (canHaveCopies(Kernel) && contains<op::ReduceGangs>(Kernel))
      privatise(Kernel, C);
  });
}

} // namespace acc2cuda
