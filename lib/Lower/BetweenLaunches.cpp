// Plans the variables of the statements that the host runs between a region's kernels.

#include "ComputeConstruct.h"

namespace acc2cuda {
namespace {

/// Calls Visit on each statement of the region that lies in no kernel.
void forEachHostStatement(const LowerContext &C, const ConstructPlan &Region,
                          llvm::function_ref<void(const Stmt &)> Visit) {
  walk(*C.Body, [&](const Stmt &S) {
    if (llvm::any_of(Region.Kernels, [&](const Kernel &K) { return K.Range.contains(S.Range); }))
      return false;
    Visit(S);
    return true;
  });
}

void forEachHostExpression(const LowerContext &C, const ConstructPlan &Region,
                           llvm::function_ref<void(const Expr &)> Visit) {
  forEachHostStatement(C, Region, [&](const Stmt &S) {
    for (const Expr *E : ownExpressions(S))
      Visit(*E);
  });
}

Temporary temporaryFor(const LowerContext &C, const ConstructPlan &Region, const Variable &V) {
  Temporary Result{.Var = &V};
  const Expr *Init = nullptr;
  walk(*C.Body, [&](const Stmt &S) {
    for (const Declarator &Each : S.Declarators)
      if (Each.Var == &V)
        std::tie(Result.Declaration, Init) = std::pair(&S, Each.Init);
    return Result.Declaration == nullptr;
  });
  // A pointer's value is looked up on the device, so it must be a real one.
  const bool IsPointer = V.Ty->Kind == TypeKind::Pointer;
  if (Result.Declaration == nullptr) {
    Result.IsInitialised = privateClause(C, V) != ClauseKind::Private &&
                           (!IsPointer || readsIncomingValue(*C.Body, V));
    Result.IsResult = isPointerResult(C, V);
    return Result;
  }
  Result.IsDeclaredByKernel = llvm::any_of(
      Region.Kernels, [&](const Kernel &K) { return K.Statements.front() == Result.Declaration; });
  Result.IsInitialised =
      !Result.IsDeclaredByKernel && V.Ty->isScalar() && (!IsPointer || Init != nullptr);
  return Result;
}

void addTemporaries(const LowerContext &C, ConstructPlan &Result) {
  VariableSet Seen;
  for (const Kernel &K : Result.Kernels)
    for (const Parameter &Each : K.Parameters)
      if (Each.How == Passing::Temporary && Seen.insert(Each.Var).second)
        Result.Temporaries.push_back(temporaryFor(C, Result, *Each.Var));
}

/// The host changes either a copy of its own, or the program's variable.
void addChangedVariables(const LowerContext &C, const VariableSet &Changed, ConstructPlan &Result) {
  const VariableSet Exposed = exposedVariables(C, *C.Body);
  for (const Variable *V : Changed) {
    if (C.declares(*V))
      continue;
    if (isPointerResult(C, *V))
      continue;
    if (!isSharedWithProgram(C, *V) || !Exposed.contains(V)) {
      Result.LauncherCopies.push_back({V, readsIncomingValue(*C.Body, *V)});
      continue;
    }
    const bool MayBePresent = mayBePresentUnseen(C, *V);
    const bool NeedsValue = readsIncomingValue(*C.Body, *V) || !surelyAssigns(*C.Body, *V);
    Result.HostResults.push_back({V, MayBePresent && NeedsValue, MayBePresent});
  }
  // A kernel may read the value, and a later one use the variable as a temporary.
  for (const Variable *V : effectsOf(*C.Body).Written)
    if (!Changed.contains(V) && !C.OnDevice.contains(V) && Exposed.contains(V) &&
        mayBePresentUnseen(C, *V) && readsIncomingValue(*C.Body, *V))
      Result.HostResults.push_back({.Var = V, .StartsFromDevice = true});
}

void addFetches(const LowerContext &C, ConstructPlan &Result) {
  const auto Add = [&](const Expr &Part) {
    const Variable *V = Part.Var;
    if (V != nullptr && C.OnDevice.contains(V)) {
      Result.Fetches.push_back(&Part);
      C.Report.remark(Part.Range.Begin, "data",
                      "the host waits here for the device's " + quoted(*V));
    } else if (V != nullptr && C.Current.contains(V)) {
      Result.Fetches.push_back(&Part);
    }
    return true;
  };
  forEachHostExpression(C, Result, [&](const Expr &E) { walk(E, Add); });
}

} // namespace

VariableSet findCurrentValues(const LowerContext &C) {
  const Effects Does = effectsOf(*C.Body);
  VariableSet Result;
  for (const Variable *V : Does.Mentioned)
    if (mayBePresentUnseen(C, *V) && !C.OnDevice.contains(V) && !Does.Written.contains(V))
      Result.insert(V);
  return Result;
}

void planCodeBetweenLaunches(const LowerContext &C, ConstructPlan &Result) {
  VariableSet Changed;
  forEachHostExpression(C, Result, [&](const Expr &E) { Changed.merge(effectsOf(E).Written); });
  addTemporaries(C, Result);
  addChangedVariables(C, Changed, Result);
  addFetches(C, Result);
  forEachHostStatement(C, Result, [&](const Stmt &S) {
    if (isDirective(S, DirectiveKind::Cache))
      reportUnstaged(C, S, "the directive stands outside the parallel loops");
  });
}

} // namespace acc2cuda
