// Plans every directive of a program.

#include "Schedule/Schedule.h"
#include "acc2cuda/Source/CrashNote.h"

namespace acc2cuda {
namespace {

ConstructPlan planDirective(const Program &P, Diagnostics &Report, const Function *Owner,
                            const Stmt &S) {
  ConstructPlan Result{.Construct = &S,
                       .Structs = structsOfMembers(P.Source, S),
                       .Data = explicitItems(P, Report, Owner, S)};
  sortItems(Result.Data, S.Pragma->Kind);
  return Result;
}

ConstructPlan planGlobalDeclare(const Program &P, Diagnostics &Report, const Stmt &S) {
  checkClauses(P, Report, S);
  ConstructPlan Result = planDirective(P, Report, nullptr, S);
  // Linked data waits for a clause. An array of unknown size is left to the file that defines it.
  std::erase_if(Result.Data, [](const DataItem &Item) {
    return Item.Action == ClauseKind::Link ||
           (Item.Form == DataForm::Object && Item.BaseType->Size == 0);
  });
  return Result;
}

FunctionPlan planFunction(const Program &P, Diagnostics &Report, const PlanOptions &Options,
                          MadeUp &Made, const AnnotatedFunction &F) {
  FunctionPlan Result{.Source = &F};
  const CrashNote Note(P.Source, F.Code->Body->Range.Begin, "planning '" + F.Code->Name + "'");
  if (F.AsRoutine) {
    if (Report.hasErrorIn(F.Code->Body->Range))
      return Result;
    LowerContext C{{P, Report, F}, Options, Made};
    findLoopSites(C);
    checkLoops(C);
    if (Options.ForDevice && !Report.hasErrorIn(C.Body->Range))
      Result.Routine = planRoutine(C);
    if (!(Options.ForDevice && P.IsCxx) && !Report.hasErrorIn(C.Body->Range))
      Result.RoutineOnHost = planHostVersion(C);
    return Result;
  }
  walk(*F.Code->Body, [&](const Stmt &S) {
    if (S.Pragma == nullptr)
      return true;
    const DirectiveKind Kind = S.Pragma->Kind;
    const CrashNote Inner(P.Source, S.Range.Begin,
                          "planning this " + std::string(nameOf(Kind)) + " directive");
    if (Report.hasErrorIn(S.Range))
      return !S.Pragma->isCompute();
    if (S.Pragma->isCompute())
      Result.Constructs.push_back(planRegion({{P, Report, F, &S}, Options, Made}));
    else if (Kind != DirectiveKind::Loop && Kind != DirectiveKind::Cache &&
             Kind != DirectiveKind::Atomic)
      Result.Constructs.push_back(planDirective(P, Report, F.Code, S));
    return !S.Pragma->isCompute();
  });
  if (!Report.hasErrors())
    adviseOnTransfers(P, Report, Result);
  return Result;
}

} // namespace

Plan makePlan(const Program &P, Diagnostics &Report, const PlanOptions &Options) {
  Plan Result;
  if (!isWithinLimits(P, Report))
    return Result;
  for (const AnnotatedFunction &F : P.Annotated)
    checkPlacement(P, Report, F);
  for (const AnnotatedFunction &F : P.Annotated)
    Result.Functions.push_back(planFunction(P, Report, Options, Result.Made, F));
  if (!Report.hasErrors())
    reconcileHostVersions(P, Report, Options, Result);
  reconcileRestrict(Result);
  for (const Stmt *Declare : P.GlobalDeclares)
    Result.GlobalDeclares.push_back(planGlobalDeclare(P, Report, *Declare));
  if (Options.Optimise && !Options.HeapIsManaged && !Options.Compares && !Report.hasErrors())
    planRunAhead(P, Report, Result);
  return Result;
}

} // namespace acc2cuda
