// Plans every directive of a program.

#include "Legality.h"
#include "Schedule.h"
#include "acc2cuda/Source/CrashNote.h"

namespace acc2cuda {
namespace {

ConstructPlan planDirective(Program &P, const Function *Owner, const Stmt &S) {
  ConstructPlan Result{.Construct = &S,
                       .Structs = structsOfMembers(P.Source, S),
                       .Data = explicitItems(P, Owner, S)};
  sortItems(Result.Data, S.Pragma->Kind);
  return Result;
}

ConstructPlan planGlobalDeclare(Program &P, const Stmt &S) {
  checkClauses(P, S);
  ConstructPlan Result = planDirective(P, nullptr, S);
  // Linked data waits for a clause. An array of unknown size is left to the file that defines it.
  std::erase_if(Result.Data, [](const DataItem &Item) {
    return Item.Action == ClauseKind::Link ||
           (Item.Form == DataForm::Object && Item.BaseType->Size == 0);
  });
  return Result;
}

FunctionPlan planFunction(Program &P, const PlanOptions &Options, const AnnotatedFunction &F) {
  FunctionPlan Result{.Source = &F};
  const CrashNote Note(P.Source, F.Code->Body->Range.Begin, "planning '" + F.Code->Name + "'");
  if (F.AsRoutine) {
    if (hasErrorIn(P, *F.Code->Body))
      return Result;
    PlanContext C{P, Options, F, nullptr, F.Code->Body};
    findLoopSites(C);
    checkLoops(C);
    if (Options.ForDevice && !hasErrorIn(P, *C.Body))
      Result.Routine = planRoutine(C);
    if (!(Options.ForDevice && P.IsCxx) && !hasErrorIn(P, *C.Body))
      Result.RoutineOnHost = planHostVersion(C);
    return Result;
  }
  walk(*F.Code->Body, [&](const Stmt &S) {
    if (S.Pragma == nullptr)
      return true;
    const DirectiveKind Kind = S.Pragma->Kind;
    const CrashNote Inner(P.Source, S.Range.Begin,
                          "planning this " + std::string(nameOf(Kind)) + " directive");
    if (hasErrorIn(P, S))
      return !S.Pragma->isCompute();
    if (S.Pragma->isCompute())
      Result.Constructs.push_back(planRegion(P, Options, F, S));
    else if (Kind != DirectiveKind::Loop && Kind != DirectiveKind::Cache &&
             Kind != DirectiveKind::Atomic)
      Result.Constructs.push_back(planDirective(P, F.Code, S));
    return !S.Pragma->isCompute();
  });
  if (!P.Report.hasErrors())
    adviseOnTransfers(P, Result);
  return Result;
}

} // namespace

bool hasErrorIn(const Program &P, const Stmt &S) {
  if (!P.Report.hasErrors())
    return false;
  const Position First = P.Source.position(S.Range.Begin);
  const Position Last = P.Source.position(S.Range.End - 1);
  return llvm::any_of(P.Report.sorted(), [&](const Diagnostic &Said) {
    return Said.Level == Severity::Error && First <= Said.Where && Said.Where <= Last;
  });
}

Plan makePlan(Program &P, const PlanOptions &Options) {
  Plan Result;
  if (!isWithinLimits(P))
    return Result;
  for (const AnnotatedFunction &F : P.Annotated)
    checkPlacement(P, F);
  for (const AnnotatedFunction &F : P.Annotated)
    Result.Functions.push_back(planFunction(P, Options, F));
  if (!P.Report.hasErrors())
    reconcileHostVersions(P, Options, Result);
  reconcileRestrict(Result);
  for (const Stmt *Declare : P.GlobalDeclares)
    Result.GlobalDeclares.push_back(planGlobalDeclare(P, *Declare));
  if (Options.Optimise && !Options.HeapIsManaged && !Options.Compares && !P.Report.hasErrors())
    planRunAhead(P, Result);
  return Result;
}

} // namespace acc2cuda
