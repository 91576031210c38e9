// Gives each block its own counters, in shared memory, for an array of atomic sums.
//
// Integer addition may be regrouped freely, so this is legal when the kernel does nothing else with
// the array, under any name. Whether the array is small enough is found out at launch.

#include "Pass.h"

namespace acc2cuda {
namespace {

/// The array that an atomic adds an integer to, without looking at the result.
const Variable *countedArray(const op::Atomic &Each) {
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

void privatise(Node &Kernel, const PassContext &C) {
  // Each takes 16 KiB. See SharedForPrivates.
  constexpr size_t MostArrays = 2;
  const auto &K = Kernel.get<op::Kernel>();
  Nodes Before;
  Nodes After;
  for (const Parameter &Given : K.Parameters) {
    const Variable &V = *Given.Var;
    std::vector<op::Atomic *> Updates = opsOf<op::Atomic>(Kernel);
    std::erase_if(Updates, [&](const op::Atomic *Each) { return countedArray(*Each) != &V; });
    if (Updates.empty() || Updates.size() != countMentions(*K.Root, V) || V.Ty->IsClass ||
        Given.IsResult || (Given.How != Passing::Address && Given.How != Passing::Reference) ||
        Before.size() == MostArrays)
      continue;
    const AliasResult Found = mayConflictWithOthers(*K.Root, V, K.Known);
    if (Found.Kind == AliasResult::Maybe)
      continue;
    Before.push_back({op::PrivatiseArray{{&V, conjunction(Found.Conditions)}}});
    After.push_back({op::FlushArray{&V}});
    for (op::Atomic *Each : Updates) {
      Each->PrivatisedIn = &V;
      C.Report.remark(Each->Construct->Range.Begin, "schedule",
                      "each gang gathers its updates of " + quoted(V) +
                          " in shared memory, if that array takes at most 16 KiB");
    }
  }
  Nodes &Steps = Kernel.Children.front().Children;
  const auto Code = llvm::find_if(Steps, [](const Node &Each) { return !Each.Range.empty(); });
  Steps.insert(Steps.insert(Code + 1, After.begin(), After.end()) - 1, Before.begin(),
               Before.end());
}

} // namespace

void privatiseAtomics(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) {
    if (Kernel.get<op::Kernel>().Shape.IsNest && contains<op::Atomic>(Kernel))
      privatise(Kernel, C);
  });
}

} // namespace acc2cuda
