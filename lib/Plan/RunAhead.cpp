// Finds synchronous regions that the host need not wait for.
//
// Device memory is separate, so the host can tell that a kernel is still running only by calling
// something, such as a clock, or by reading through a pointer into memory the device can write. In
// a stretch of code that does neither, the host waits once, at the end.

#include "Context.h"

namespace acc2cuda {
namespace {

/// Whether another tool's pragma, such as OpenMP's, may stand before S.
bool followsPragma(const SourceText &Source, const Stmt &S) {
  const Token &Before = Source.Tokens[S.Range.Begin - 1];
  const FileRange First = Source.Tokens[S.Range.Begin].Place;
  const unsigned From = Before.Place.File == First.File ? Before.Place.End : 0;
  return Before.Text.starts_with("_Pragma") || llvm::StringRef(Source.Files[First.File].Text)
                                                   .slice(From, First.Begin)
                                                   .contains_insensitive("pragma");
}

class RunAheadFinder {
public:
  RunAheadFinder(const SourceText &Source, FunctionPlan &F,
                 const std::set<const Function *> &BlindFunctions)
      : Source(Source), F(F), BlindFunctions(BlindFunctions) {
    for (ConstructPlan &Each : F.Constructs)
      if (!Each.Kernels.empty() && !Each.Construct->Pragma->has(ClauseKind::Async))
        Regions[Each.Construct] = &Each;
  }

  bool isBlindThroughout() const { return isBlind(*F.Source->Code->Body); }

  void visit(const Stmt &S) {
    if (S.Pragma != nullptr && S.Pragma->isCompute())
      return;
    std::vector<const Stmt *> Stretch;
    for (const Stmt *Child : S.Children) {
      // Such a pragma wants its loop next, and may want the loops in that tightly nested.
      const bool IsClaimed = Child->isLoop() && followsPragma(Source, *Child);
      if (!IsClaimed && isBlind(*Child) && jumpOutOf(*Child) == nullptr) {
        Stretch.push_back(Child);
        if (S.Kind == StmtKind::Block)
          continue;
      } else if (!IsClaimed) {
        visit(*Child);
      }
      finish(std::exchange(Stretch, {}));
    }
    finish(std::move(Stretch));
  }

private:
  static bool isBlind(const Expr *E) {
    if (E == nullptr)
      return true;
    const Effects Does = effectsOf(*E);
    return !Does.CallsUnknown && !Does.ReadsIndirectly && !Does.WritesIndirectly;
  }

  /// `f(...);` or `scalar = f(...);`
  bool isBlindCall(const Stmt &S) const {
    if (S.Kind != StmtKind::Expression)
      return false;
    const Expr *Call = S.Value;
    if (Call->Kind == ExprKind::Assign && Call->Ty->isScalar() &&
        Call->Operands[0]->Var != nullptr && !Call->Operands[0]->Var->IsReference)
      Call = Call->Operands[1];
    return Call->Target != nullptr && BlindFunctions.contains(Call->Target->WithDirectives) &&
           llvm::all_of(Call->Operands, [](const Expr *Argument) { return isBlind(Argument); });
  }

  bool isBlind(const Stmt &S) const {
    if (isBlindCall(S))
      return true;
    if (S.Pragma != nullptr)
      return Regions.contains(&S) &&
             llvm::all_of(llvm::make_second_range(S.Arguments),
                          [](const Expr *E) { return !effectsOf(*E).CallsUnknown; });
    const auto IsPlain = [](const Declarator &Each) {
      return Each.Var->Ty->isScalar() && isBlind(Each.Init);
    };
    return S.Kind != StmtKind::Opaque && S.Kind != StmtKind::RangeFor &&
           S.Kind != StmtKind::Label && S.Kind != StmtKind::Case && isBlind(S.Value) &&
           isBlind(S.Step) && llvm::all_of(S.Declarators, IsPlain) &&
           (S.Init == nullptr || isBlind(*S.Init)) &&
           llvm::all_of(S.Children, [&](const Stmt *Child) { return isBlind(*Child); });
  }

  /// The regions in S, and the calls that lead to more.
  std::vector<const Stmt *> workIn(const Stmt &S) const {
    std::vector<const Stmt *> Found;
    walk(S, [&](const Stmt &Each) {
      if (Regions.contains(&Each) || isBlindCall(Each))
        Found.push_back(&Each);
      return Each.Pragma == nullptr;
    });
    return Found;
  }

  void finish(std::vector<const Stmt *> Stretch) {
    while (!Stretch.empty() && workIn(*Stretch.back()).empty())
      Stretch.pop_back();
    if (Stretch.empty() || (Stretch.size() == 1 && isBlindCall(*Stretch.back())))
      return;
    // A last region that surely runs on the device waits for those before it.
    const Directive *Last = Stretch.back()->Pragma;
    const bool LastWaits =
        Last != nullptr && !Last->has(ClauseKind::If) && !Last->has(ClauseKind::Self);
    if (Last != nullptr && Stretch.size() == 1)
      return;
    if (LastWaits)
      Stretch.pop_back();
    else
      F.CatchUps.push_back(Stretch.back());
    for (const Stmt *Each : Stretch)
      for (const Stmt *Work : workIn(*Each)) {
        if (Work->Pragma != nullptr)
          Regions.at(Work)->RunsAhead = true;
        else
          F.CallsAhead.push_back(Work);
      }
  }

  const SourceText &Source;
  FunctionPlan &F;
  const std::set<const Function *> &BlindFunctions;
  std::map<const Stmt *, ConstructPlan *> Regions;
};

} // namespace

void planRunAhead(Program &P, Plan &Whole) {
  std::set<const Function *> BlindFunctions;
  // The second pass finds those that call a function defined further down.
  for (int Pass = 0; Pass < 2; ++Pass)
    for (FunctionPlan &F : Whole.Functions)
      if (!F.Routine && RunAheadFinder(P.Source, F, BlindFunctions).isBlindThroughout())
        BlindFunctions.insert(F.Source->Code);
  for (FunctionPlan &F : Whole.Functions) {
    RunAheadFinder(P.Source, F, BlindFunctions).visit(*F.Source->Code->Body);
    std::vector<const Stmt *> Ahead = F.CallsAhead;
    for (const ConstructPlan &Each : F.Constructs)
      if (Each.RunsAhead)
        Ahead.push_back(Each.Construct);
    for (const Stmt *S : Ahead)
      P.Report.remark(S->Range.Begin, "schedule",
                      "unless data comes back, the host goes on without waiting, since nothing "
                      "that it does next could tell");
  }
}

} // namespace acc2cuda
