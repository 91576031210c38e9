// Fits the vector length to rows whose lengths come from a table, as a sparse matrix's do.

#include "Schedule/Schedule.h"

namespace acc2cuda {
namespace {

/// If a loop's bounds come from a table, an array that it walks. That array's size then tells how
/// long the rows are on average.
const Variable *raggedArray(const LowerContext &C, const Stmt &Loop, const Stmt &Root) {
  if (C.Construct == nullptr || !C.Options.Optimise || Loop.Kind != StmtKind::For)
    return nullptr;
  const std::optional<CountedLoop> Counted = countedLoop(Loop);
  if (!Counted || Counted->First == nullptr || Counted->First->Value ||
      isInvariantIn(*Counted, Root))
    return nullptr;
  const VariableSet Changed = effectsOf(Root).Written;
  const Variable *Found = nullptr;
  walkExpressions(Loop, [&](const Expr &E) {
    const Variable *Base = E.Kind == ExprKind::Subscript ? E.Operands[0]->Var : nullptr;
    if (Found == nullptr && Base != nullptr && E.Operands[1]->Var == Counted->Index &&
        !Base->Ty->IsClass && !isDeclaredIn(*Base, Root.Range) && !Changed.contains(Base) &&
        !C.OnDevice.contains(Base) && E.Ty->isScalar())
      Found = Base;
    return true;
  });
  const auto IsLoaded = [&](const Expr *Bound) {
    return Bound->Kind == ExprKind::Subscript ||
           (Bound->Var != nullptr && isDeclaredIn(*Bound->Var, Root.Range) &&
            llvm::none_of(C.Sites, [&](const auto &Entry) {
              return Entry.first->Init != nullptr &&
                     isDeclaredIn(*Bound->Var, Entry.first->Init->Range);
            }));
  };
  return IsLoaded(Counted->First) && IsLoaded(Counted->Bound) ? Found : nullptr;
}

} // namespace

bool hasRaggedRows(const LowerContext &C, const Stmt &Root, const SpreadLoop &Rows) {
  const std::vector<const Stmt *> &Parts = Rows.body().Children;
  const auto IsLoop = [](const Stmt *S) { return unwrapped(*S).isLoop(); };
  return llvm::count_if(Parts, IsLoop) == 1 &&
         raggedArray(C, unwrapped(**llvm::find_if(Parts, IsLoop)), Root) != nullptr;
}

void fitLanesToRows(const LowerContext &C, const Stmt &Root, const SpreadLoop &Rows,
                    const SpreadLoop &Within, Schedule &Plan) {
  if ((Rows.Along & axis::Worker) == 0 || Rows.Classes.size() != 1 || C.find(ClauseKind::NumGangs))
    return;
  const Stmt &Inner = *Within.site().Loop;
  const Variable *Array = raggedArray(C, Inner, Root);
  const HostExpr Count = estimateTrips(C, Rows.Classes.front().Header, Root);
  if (Array == nullptr || Count.empty())
    return;
  LaunchShape &Launch = Plan.Launch;
  const HostExpr Walked = host::variable(*Array);
  Launch.RowLanes = {HostOp::RowLanes, {Walked, host::sizeOf(host::element(Walked)), Count}};
  Launch.Lanes = {HostOp::Lanes, {}};
  Launch.Workers =
      host::choose(host::binary(Launch.Lanes, "<", 8), 32, host::binary(256, "/", Launch.Lanes));
  Launch.MaxThreads = 256;
  Plan.MaxWorkers = 32;
  C.Report.remark(Inner.Range.Begin, "schedule",
                  "the vector length is chosen at launch, from the average length of a row of " +
                      quoted(*Array));
}

} // namespace acc2cuda
