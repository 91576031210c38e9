// Plans every directive of a program.

#include "Schedule.h"

namespace acc2cuda {
namespace {

ConstructPlan planDirective(Program &P, const Function *Owner, const Stmt &S) {
  ConstructPlan Result{.Construct = &S, .Data = explicitItems(P, Owner, S)};
  sortItems(Result.Data, S.Pragma->Kind);
  return Result;
}

FunctionPlan planFunction(Program &P, const PlanOptions &Options, const AnnotatedFunction &F) {
  FunctionPlan Result{.Source = &F};
  if (F.AsRoutine) {
    PlanContext C{P, Options, F, nullptr, F.Code->Body};
    findLoopSites(C);
    if (Options.ForDevice)
      Result.Routine = planRoutine(C);
    return Result;
  }
  walk(*F.Code->Body, [&](const Stmt &S) {
    if (S.Pragma == nullptr)
      return true;
    const DirectiveKind Kind = S.Pragma->Kind;
    if (S.Pragma->isCompute())
      Result.Constructs.push_back(planRegion(P, Options, F, S));
    else if (Kind != DirectiveKind::Loop && Kind != DirectiveKind::Cache &&
             Kind != DirectiveKind::Atomic)
      Result.Constructs.push_back(planDirective(P, F.Code, S));
    return !S.Pragma->isCompute();
  });
  adviseOnTransfers(P, Result);
  return Result;
}

} // namespace

Plan makePlan(Program &P, const PlanOptions &Options) {
  Plan Result;
  if (!isWithinLimits(P))
    return Result;
  for (const AnnotatedFunction &F : P.Annotated)
    checkPlacement(P, F);
  if (P.Report.hasErrors())
    return Result;
  for (const AnnotatedFunction &F : P.Annotated)
    Result.Functions.push_back(planFunction(P, Options, F));
  reconcileHostVersions(P, Options, Result);
  for (const Stmt *Declare : P.GlobalDeclares) {
    Result.GlobalDeclares.push_back(planDirective(P, nullptr, *Declare));
    for (const Clause &Each : Declare->Pragma->Clauses)
      if (Each.Kind == ClauseKind::Copy || Each.Kind == ClauseKind::Copyout ||
          Each.Kind == ClauseKind::Present)
        P.Report.error(Each.Range.Begin, "outside a function, declare takes only create, copyin, "
                                         "deviceptr, device_resident and link");
  }
  if (Options.Optimise && !Options.HeapIsManaged)
    planRunAhead(P, Result);
  return Result;
}

} // namespace acc2cuda
