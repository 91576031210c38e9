// Finds synchronous regions that the host need not wait for.
//
// The host can tell that a kernel is still running only by calling something, such as a clock, by
// meeting another thread, or by touching memory that the kernel touches. In a stretch of code that
// provably does none of these, the host waits once, at the end.

#include "ZeroCopy.h"

namespace acc2cuda {
namespace {

/// None for code that could tell whether a kernel is running. Other code still could if it shared
/// memory with one.
using Verdict = std::optional<ZeroCopyUse>;

/// The functions that are one stretch from end to end.
using Deferrable = std::map<const Function *, ZeroCopyUse>;

Verdict both(Verdict One, const Verdict &Other) {
  return One && Other ? Verdict(*One |= *Other) : std::nullopt;
}

struct Deferrals {
  std::vector<const Stmt *> Regions;
  std::vector<const Stmt *> Calls;
  std::vector<const Stmt *> WaitsAfter;
  /// Of each stretch, from its first region or call.
  std::vector<TokenRange> Stretches;
};

class StretchFinder {
public:
  StretchFinder(const SourceText &Source, const FunctionTree &F, const Deferrable &Functions)
      : Body(*F.Source->Code->Body), ZeroCopy(Source, *F.Source->Code), Functions(Functions) {
    findPragmas(Source);
    for (const Node *Each : nodesOf<op::Construct>(F.Host)) {
      const Stmt &S = *Each->get<op::Construct>().Directive;
      if (!S.Pragma->isCompute())
        continue;
      Pragmas.erase(Pragmas.upper_bound(S.Range.Begin), Pragmas.lower_bound(S.Range.End));
      if (contains<op::Kernel>(*Each) && !S.Pragma->has(ClauseKind::Async))
        Regions[&S] = ZeroCopy.ofRegion(*Each);
    }
  }

  Verdict judgeWhole() const { return judge(Body); }

  Deferrals find() {
    visit(Body);
    return std::move(Found);
  }

private:
  /// Another tool's pragma may be a barrier, and may want the statement after it left as it is.
  void findPragmas(const SourceText &Source) {
    for (auto Each =
             std::ranges::upper_bound(Source.Pragmas, Body.Range.Begin, {}, &ForeignPragma::Next);
         Each != Source.Pragmas.end() && Each->Next < Body.Range.End; ++Each)
      Pragmas.insert(Each->Next);
    // As in `[[omp::directive(barrier)]];`.
    for (TokenIndex At = Body.Range.Begin; At + 1 < Body.Range.End; ++At)
      if (Source.Tokens[At].Text == "omp" && Source.Tokens[At + 1].Text.starts_with(":"))
        Pragmas.insert(At);
  }

  bool hasPragmaBefore(TokenRange Tokens) const {
    const auto First = Pragmas.lower_bound(Tokens.Begin);
    return First != Pragmas.end() && *First < Tokens.End;
  }

  void visit(const Stmt &S) {
    if (S.Pragma != nullptr && S.Pragma->isCompute())
      return;
    std::vector<const Stmt *> Stretch;
    ZeroCopyUse SoFar;
    const auto EndStretch = [&] {
      finish(std::exchange(Stretch, {}));
      SoFar = {};
    };
    TokenIndex Previous = S.Range.Begin + 1;
    for (const Stmt *Child : S.Children) {
      const bool FollowsPragma = hasPragmaBefore({Previous, Child->Range.Begin + 1});
      Previous = Child->Range.End;
      const Verdict Its = FollowsPragma ? std::nullopt : judge(*Child);
      if (!Its || jumpOutOf(*Child) != nullptr) {
        EndStretch();
        // A loop's pragma may want the loops in it tightly nested.
        if (!FollowsPragma || !Child->isLoop())
          visit(*Child);
        continue;
      }
      if (S.Kind != StmtKind::Block || (SoFar.ByKernels && Its->ByHost))
        EndStretch();
      Stretch.push_back(Child);
      SoFar |= *Its;
    }
    EndStretch();
  }

  /// What is not a library function of its arguments alone, or is atomic, may meet another thread.
  static bool maySynchronise(const Expr &Whole) {
    bool May = false;
    walk(Whole, [&](const Expr &E) {
      const bool IsObject = E.Kind == ExprKind::Variable || E.Kind == ExprKind::Member ||
                            E.Kind == ExprKind::Subscript;
      May = May || (IsObject && E.Ty->Kind == TypeKind::Other) || E.Kind == ExprKind::Opaque ||
            (E.Kind == ExprKind::Call && (E.Target == nullptr || !E.Target->FromSystem));
      return !May;
    });
    return May;
  }

  Verdict judge(const Expr *E) const {
    if (E == nullptr)
      return ZeroCopyUse();
    const Effects Does = effectsOf(*E);
    if (Does.CallsUnknown || Does.ReadsIndirectly || Does.WritesIndirectly || maySynchronise(*E))
      return std::nullopt;
    return ZeroCopy.ofHostCode(Does);
  }

  /// The call in `f(...);` or `scalar = f(...);`, if its function is Deferrable.
  const Expr *deferrableCall(const Stmt &S) const {
    if (S.Kind != StmtKind::Expression)
      return nullptr;
    const Expr *Call = S.Value;
    if (Call->Kind == ExprKind::Assign && Call->Ty->isScalar() &&
        Call->Operands[0]->Var != nullptr && !Call->Operands[0]->Var->IsReference)
      Call = Call->Operands[1];
    return Call->Target != nullptr && Functions.contains(Call->Target->WithDirectives) ? Call
                                                                                       : nullptr;
  }

  Verdict judgeRegion(const Stmt &S) const {
    const auto Region = Regions.find(&S);
    const auto CallsUnknown = [](const Expr *E) { return effectsOf(*E).CallsUnknown; };
    if (Region == Regions.end() || llvm::any_of(llvm::make_second_range(S.Arguments), CallsUnknown))
      return std::nullopt;
    return Region->second;
  }

  Verdict judgeParts(const Stmt &S) const {
    if (const Expr *Call = deferrableCall(S)) {
      Verdict All = Functions.at(Call->Target->WithDirectives);
      for (const Expr *Argument : Call->Operands)
        All = both(All, judge(Argument));
      return Call == S.Value ? All : both(All, judge(S.Value->Operands[0]));
    }
    if (S.Kind == StmtKind::Opaque || S.Kind == StmtKind::RangeFor || S.Kind == StmtKind::Label ||
        S.Kind == StmtKind::Case)
      return std::nullopt;
    Verdict All = both(judge(S.Value), judge(S.Step));
    for (const Declarator &Each : S.Declarators)
      All = Each.Var->Ty->isScalar() ? both(All, judge(Each.Init)) : std::nullopt;
    if (S.Init != nullptr)
      All = both(All, judge(*S.Init));
    for (const Stmt *Child : S.Children)
      All = All ? both(All, judge(*Child)) : All;
    return All;
  }

  Verdict judge(const Stmt &S) const {
    if (S.Pragma != nullptr)
      return judgeRegion(S);
    if (hasPragmaBefore({S.Range.Begin + 1, S.Range.End}))
      return std::nullopt;
    const Verdict All = judgeParts(S);
    return All && All->ByHost && All->ByKernels ? std::nullopt : All;
  }

  /// The regions in S, and the calls that lead to more.
  std::vector<const Stmt *> workIn(const Stmt &S) const {
    std::vector<const Stmt *> Work;
    walk(S, [&](const Stmt &Each) {
      if (Regions.contains(&Each) || deferrableCall(Each) != nullptr)
        Work.push_back(&Each);
      return Each.Pragma == nullptr;
    });
    return Work;
  }

  void finish(std::vector<const Stmt *> Stretch) {
    while (!Stretch.empty() && workIn(*Stretch.back()).empty())
      Stretch.pop_back();
    if (Stretch.empty())
      return;
    const Stmt &Last = *Stretch.back();
    if (Stretch.size() == 1 && (Last.Pragma != nullptr || deferrableCall(Last) != nullptr))
      return;
    const auto First = llvm::find_if(Stretch, [&](const Stmt *S) { return !workIn(*S).empty(); });
    Found.Stretches.push_back({workIn(**First).front()->Range.Begin, Last.Range.End});
    // A region that does not run ahead waits for those before it, on the host or the device.
    if (Last.Pragma != nullptr)
      Stretch.pop_back();
    else
      Found.WaitsAfter.push_back(&Last);
    for (const Stmt *Each : Stretch)
      for (const Stmt *Work : workIn(*Each))
        (Work->Pragma != nullptr ? Found.Regions : Found.Calls).push_back(Work);
  }

  const Stmt &Body;
  const ZeroCopyFinder ZeroCopy;
  const Deferrable &Functions;
  /// The tokens that follow other tools' pragmas, outside compute regions.
  std::set<TokenIndex> Pragmas;
  std::map<const Stmt *, ZeroCopyUse> Regions;
  Deferrals Found;
};

Deferrable findDeferrable(const SourceText &Source, const Module &M) {
  Deferrable Functions;
  // The second pass finds those that call a function defined further down.
  for (int Pass = 0; Pass < 2; ++Pass)
    for (const FunctionTree &F : M.Functions)
      if (!F.Routine && !Functions.contains(F.Source->Code))
        if (const Verdict Its = StretchFinder(Source, F, Functions).judgeWhole())
          Functions.emplace(F.Source->Code, *Its);
  return Functions;
}

void apply(const Deferrals &Chosen, Node &Host, const PassContext &C) {
  const std::set<const Stmt *> Regions(Chosen.Regions.begin(), Chosen.Regions.end());
  for (op::Construct *Each : opsOf<op::Construct>(Host))
    Each->DefersWait = Regions.contains(Each->Directive);
  for (const Stmt *Last : Chosen.WaitsAfter)
    insert(Host, around(Last->Parent->Kind == StmtKind::Block ? Op(op::Sequence{}) : op::Block{},
                        Last->Range, {}, {{op::Wait{}}}));
  for (const Stmt *Call : Chosen.Calls)
    insert(Host, {op::DeferWaitsIn{}, Call->Range});
  for (const TokenRange Each : Chosen.Stretches)
    C.Report.remark(Each.Begin, "schedule",
                    "up to line " + std::to_string(C.P.Source.position(Each.End - 1).Line) +
                        ", the host waits only for results");
}

} // namespace

void deferWaits(Module &M, const PassContext &C) {
  if (C.Options.HeapIsManaged || C.Options.Compares)
    return;
  const Deferrable Functions = findDeferrable(C.P.Source, M);
  for (FunctionTree &F : M.Functions)
    apply(StretchFinder(C.P.Source, F, Functions).find(), F.Host, C);
}

} // namespace acc2cuda
