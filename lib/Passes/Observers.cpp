// Judges expressions, statements and whole functions by what they could observe.

#include "Observers.h"

#include "KernelQueries.h"

namespace acc2cuda {
namespace {

/// The device could be left idle for the length of a longer loop that gives it no work.
constexpr std::int64_t MostIdleTrips = 64;

Blindness both(Blindness One, const Blindness &Other) {
  return One && Other ? Blindness(*One |= *Other) : std::nullopt;
}

bool anyPart(const Expr &Whole, llvm::function_ref<bool(const Expr &)> Test) {
  bool Found = false;
  walk(Whole, [&](const Expr &E) {
    Found = Found || Test(E);
    return !Found;
  });
  return Found;
}

/// What is not a library function of its arguments alone, or is atomic, may meet another thread.
bool maySynchronise(const Expr &E) {
  const bool IsObject =
      E.Kind == ExprKind::Variable || E.Kind == ExprKind::Member || E.Kind == ExprKind::Subscript;
  return (IsObject && E.Ty->Kind == TypeKind::Other) || E.Kind == ExprKind::Opaque ||
         (E.Kind == ExprKind::Call && (E.Target == nullptr || !E.Target->FromSystem));
}

/// Whether E does no more than work out a scalar from its operands, and perhaps name it.
bool onlyCombines(const Expr &E) {
  if (E.Kind == ExprKind::Assign)
    return E.Ty->isScalar() && E.Operands[0]->Var != nullptr && !E.Operands[0]->Var->IsReference;
  return llvm::is_contained(
             {ExprKind::Unary, ExprKind::Binary, ExprKind::Conditional, ExprKind::Cast}, E.Kind) ||
         (E.Kind == ExprKind::Call && E.Target != nullptr && E.Target->takesValues());
}

bool needsNoCode(const Type &T) {
  return T.isScalar() || (T.Kind == TypeKind::Array && !T.IsClass && needsNoCode(*T.Element));
}

bool isInLoop(const Stmt &S) {
  return S.Parent != nullptr && (S.Parent->isLoop() || isInLoop(*S.Parent));
}

} // namespace

ObserverFinder::ObserverFinder(const SourceText &Source, const FunctionTree &F,
                               const Deferrable &Functions)
    : Source(Source), Code(*F.Source->Code), ZeroCopy(Source, Code), Functions(Functions) {
  findPragmas();
  for (const Node *Each : nodesOf<op::Construct>(F.Host)) {
    const Stmt &S = *Each->get<op::Construct>().Directive;
    Constructs[&S] = Each;
    if (S.Pragma->isCompute())
      Pragmas.erase(Pragmas.upper_bound(S.Range.Begin), Pragmas.lower_bound(S.Range.End));
  }
}

void ObserverFinder::findPragmas() {
  const TokenRange Body = Code.Body->Range;
  for (auto Each = std::ranges::upper_bound(Source.Pragmas, Body.Begin, {}, &ForeignPragma::Next);
       Each != Source.Pragmas.end() && Each->Next < Body.End; ++Each)
    Pragmas.insert(Each->Next);
  // As in `[[omp::directive(barrier)]];`.
  for (TokenIndex At = Body.Begin; At + 1 < Body.End; ++At)
    if (Source.Tokens[At].Text == "omp" && Source.Tokens[At + 1].Text.starts_with(":"))
      Pragmas.insert(At);
}

bool ObserverFinder::hasPragmaBefore(TokenRange Tokens) const {
  const auto First = Pragmas.lower_bound(Tokens.Begin);
  return First != Pragmas.end() && *First < Tokens.End;
}

// Another copy of the function, which the linker may prefer, need not suspend in the same places.
bool ObserverFinder::isSuspended(const Stmt &S) const {
  return S.Parent != nullptr && S.Parent->Kind == StmtKind::If && S.Parent->Init != &S &&
         !Code.MayHaveCopies && !Source.Tokens[S.Parent->Range.Begin].Expansion &&
         !hasPragmaBefore({S.Range.Begin, S.Range.Begin + 1}) && !judge(S) &&
         jumpInto(S) == nullptr;
}

const Callee *ObserverFinder::calleeElsewhere(const Stmt &S) const {
  const Callee *Target = S.Kind == StmtKind::Expression ? S.Value->Target : nullptr;
  return Target != nullptr && !Target->Symbol.empty() && !S.Value->Ty->IsClass && isInLoop(S) &&
                 !Code.MayHaveCopies && !Source.Tokens[S.Range.Begin].Expansion &&
                 S.Parent->Init != &S
             ? Target
             : nullptr;
}

const Function *ObserverFinder::deferrableCallee(const Expr &E) const {
  const Function *Called = E.Target != nullptr ? E.Target->LeadsToDirectives : nullptr;
  return Functions.contains(Called) && !E.Ty->IsClass ? Called : nullptr;
}

std::vector<const Function *> ObserverFinder::calleesHere(const Stmt &S) const {
  std::vector<const Function *> Found;
  for (const Expr *Whole : ownExpressions(S))
    walk(*Whole, [&](const Expr &E) {
      if (const Function *Called = deferrableCallee(E))
        Found.push_back(Called);
      return true;
    });
  return Found;
}

unsigned ObserverFinder::workIn(const Stmt &S) const {
  if (isRegion(S)) {
    const std::vector<const op::Kernel *> Kernels = opsOf<op::Kernel>(*Constructs.at(&S));
    const auto IsWhole = [](const op::Kernel *K) { return isWholeRegion(*K); };
    return llvm::all_of(Kernels, IsWhole) ? 1 : 2;
  }
  size_t Count = calleesHere(S).size() + (calleeElsewhere(S) != nullptr ? 1 : 0);
  for (const Stmt *Child : S.Children)
    if (Count < 2 && !isSuspended(*Child))
      Count += workIn(*Child);
  return std::min<size_t>(S.isLoop() ? 2 * Count : Count, 2);
}

Blindness ObserverFinder::judge(const Expr *E) const {
  if (E == nullptr)
    return ZeroCopyUse();
  if (!anyPart(*E, [&](const Expr &Part) { return deferrableCallee(Part) != nullptr; })) {
    const Effects Does = effectsOf(*E);
    if (Does.CallsUnknown || Does.WritesIndirectly || anyPart(*E, maySynchronise))
      return std::nullopt;
    return ZeroCopy.ofHostCode(Does);
  }
  const Function *Called = deferrableCallee(*E);
  if (Called == nullptr && !onlyCombines(*E))
    return std::nullopt;
  Blindness All = Called != nullptr ? Functions.at(Called) : ZeroCopyUse();
  for (const Expr *Operand : E->Operands)
    All = both(All, judge(Operand));
  return All;
}

// The runtime sees for itself when one of these moves data, and waits as it must.
Blindness ObserverFinder::judgeDirective(const Stmt &S) const {
  using enum DirectiveKind;
  const auto Made = Constructs.find(&S);
  const auto CallsUnknown = [](const Expr *E) { return effectsOf(*E).CallsUnknown; };
  if (Made == Constructs.end() || llvm::any_of(llvm::make_second_range(S.Arguments), CallsUnknown))
    return std::nullopt;
  if (S.Pragma->isCompute())
    return contains<op::Kernel>(*Made->second) ? Blindness(ZeroCopy.ofRegion(*Made->second))
                                               : std::nullopt;
  if (!llvm::is_contained({Data, EnterData, ExitData, Update, Wait}, S.Pragma->Kind))
    return std::nullopt;
  return both(ZeroCopy.ofClauses(S), judgeParts(S));
}

Blindness ObserverFinder::judgeParts(const Stmt &S) const {
  if (calleeElsewhere(S) != nullptr) {
    Blindness All = ZeroCopyUse{.ByHost = true};
    for (const Expr *Argument : S.Value->Operands)
      All = both(All, judge(Argument));
    return All;
  }
  if (S.Kind == StmtKind::Opaque || S.Kind == StmtKind::RangeFor || S.Kind == StmtKind::Label ||
      S.Kind == StmtKind::Case)
    return std::nullopt;
  Blindness All = both(judge(S.Value), judge(S.Step));
  for (const Declarator &Each : S.Declarators)
    All = needsNoCode(*Each.Var->Ty) ? both(All, judge(Each.Init)) : std::nullopt;
  if (S.Init != nullptr)
    All = both(All, judge(*S.Init));
  TokenIndex Seen = S.Range.Begin + 1;
  for (const Stmt *Child : S.Children) {
    if (!All || hasPragmaBefore({Seen, Child->Range.Begin + 1}))
      return std::nullopt;
    Seen = Child->Range.End;
    if (!isSuspended(*Child))
      All = both(All, judge(*Child));
  }
  if (!All || hasPragmaBefore({Seen, S.Range.End}) ||
      (S.isLoop() && workIn(S) == 0 && constantTrips(S).value_or(INT64_MAX) > MostIdleTrips))
    return std::nullopt;
  return All;
}

Blindness ObserverFinder::judge(const Stmt &S) const {
  if (const auto Known = Judged.find(&S); Known != Judged.end())
    return Known->second;
  Blindness All = S.Pragma != nullptr ? judgeDirective(S) : judgeParts(S);
  // A region reads what it needs before its own kernels run.
  if (All && All->ByHost && All->ByKernels && !isRegion(S))
    All.reset();
  return Judged[&S] = All;
}

// Each is taken to be deferrable until it is found not to be, so that recursion is no obstacle.
Deferrable findDeferrable(const SourceText &Source, const Module &M) {
  Deferrable Functions;
  for (const FunctionTree &F : M.Functions)
    if (!F.Routine)
      Functions[F.Source->Code] = {};
  for (bool HasChanged = true; std::exchange(HasChanged, false);)
    for (const FunctionTree &F : M.Functions) {
      const auto Entry = Functions.find(F.Source->Code);
      if (Entry == Functions.end())
        continue;
      const Blindness Now =
          both(ObserverFinder(Source, F, Functions).judge(*F.Source->Code->Body), Entry->second);
      HasChanged |= Now != Entry->second;
      if (Now)
        Entry->second = *Now;
      else
        Functions.erase(Entry);
    }
  return Functions;
}

} // namespace acc2cuda
