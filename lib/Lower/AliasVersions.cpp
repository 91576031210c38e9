// Lowers the versions of a region or a kernel that run when a check at launch finds an alias.
//
// Threads have their own copies of scalars, and count a loop's iterations before they start. Both
// are wrong if a pointer leads to the scalar or to the bound, however few threads there are.

#include "ComputeConstruct.h"

namespace acc2cuda {
namespace {

/// The numbers of the program's that the plan lets threads have their own copies of.
VariableSet copiedScalars(const LowerContext &C) {
  VariableSet Result;
  if (C.isKernels()) {
    Result = exposedVariables(C, *C.Body);
  } else {
    // It is the program that says which are private, unless the analysis has the say.
    for (const LoopSite &Site : llvm::make_second_range(C.Sites))
      if (const LoopClass Class = classifyLoop(C, Site, *Site.Loop);
          Class.IsParallel && !Class.IsPromised)
        Result.merge(privatisedBy(Class));
  }
  std::erase_if(Result, [&](const Variable *V) {
    return V->Ty->Kind > TypeKind::Complex || !isSharedWithProgram(C, *V);
  });
  return Result;
}

} // namespace

void keepOnlyErrors(const LowerContext &C, llvm::function_ref<void()> Steps) {
  Diagnostics &Report = C.Report;
  Diagnostics Said = std::exchange(Report, Diagnostics(C.P.Source, Strictness::Lenient));
  Steps();
  for (Diagnostic &Each : std::exchange(Report, std::move(Said)).sorted())
    if (Each.Level == Severity::Error)
      Report.add(std::move(Each));
}

std::vector<Condition> findAliasedScalars(LowerContext &C) {
  LaunchContext Known = launchContextOf(C, *C.Body);
  const VariableSet Candidates = copiedScalars(C);
  for (const Variable *V : Candidates)
    Known.Copies.erase(V);
  std::vector<Condition> Conditions;
  for (const Variable *V : Candidates) {
    const AliasResult Found = mayConflictWithOthers(*C.Body, *V, Known, Granularity::Bytes);
    if (Found.Kind == AliasResult::No)
      continue;
    C.MayBeAliased.insert(V);
    if (Found.Kind == AliasResult::Maybe)
      C.Report.error(C.Construct->Range.Begin,
                     "this region may reach " + quoted(*V) +
                         " by another name too; copy it to a "
                         "local variable first, and name that in the region");
    llvm::append_range(Conditions, Found.Conditions);
  }
  for (const Condition &Each : Conditions)
    C.Report.remark(C.Construct->Range.Begin, "check",
                    "threads have their own scalars if " + Each.Meaning +
                        ", which is checked at launch");
  return Conditions;
}

Node withInOrderVersion(const LowerContext &C, const Schedule &Plan, Gangs Count, Node Kernel) {
  std::vector<Condition> Conditions;
  for (const SpreadLoop &Spread : llvm::make_second_range(Plan.Loops))
    for (const LoopClass &Class : Spread.Classes)
      llvm::copy_if(Class.Conditions, std::back_inserter(Conditions),
                    [](const Condition &Each) { return Each.GuardsTripCount; });
  if (Conditions.empty())
    return Kernel;
  LowerContext InOrder = C;
  InOrder.AnalysisHasNoSay = true;
  // A loop that stays parallel can have all the gangs only if it is the outermost.
  const Stmt &Root = *Kernel.get<op::Kernel>().Root;
  const bool KeepsGangs =
      Count != Gangs::Any || classifyLoop(InOrder, *C.siteOf(unwrapped(Root)), Root).IsParallel;
  Node Plain;
  keepOnlyErrors(C, [&] { Plain = lowerKernel(InOrder, Root, KeepsGangs ? Count : Gangs::One); });
  op::Kernel &Fallback = *opsOf<op::Kernel>(Plain).front();
  Fallback.Suffix = "_in_order";
  Fallback.IsFallback = true;
  return {op::If{conjunction(Conditions)},
          {},
          {std::move(Kernel), *nodesOf<op::Kernel>(Plain).front()}};
}

} // namespace acc2cuda
