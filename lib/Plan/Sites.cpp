// Ties each loop directive to its loops, and tells which variables they hide.

#include "Context.h"

namespace acc2cuda {
namespace {

bool isForLoop(const Stmt &S) { return S.Kind == StmtKind::For || S.Kind == StmtKind::RangeFor; }

bool appliesToLoop(const Clause &Each, const Directive &D) {
  switch (Each.Kind) {
  case ClauseKind::Private:
  case ClauseKind::Reduction:
    return D.isLoop();
  case ClauseKind::Collapse:
  case ClauseKind::Gang:
  case ClauseKind::Worker:
  case ClauseKind::Vector:
  case ClauseKind::Seq:
  case ClauseKind::Independent:
  case ClauseKind::Auto:
  case ClauseKind::Tile:
    return true;
  default:
    return false;
  }
}

/// The one loop among a body's statements.
const Stmt *nextLoopOf(const Stmt &Body) {
  const Stmt &Inner = unwrapped(Body);
  if (Inner.Kind != StmtKind::Block)
    return isForLoop(Inner) ? &Inner : nullptr;
  const Stmt *Found = nullptr;
  for (const Stmt *Child : Inner.Children)
    if (isForLoop(unwrapped(*Child)) && std::exchange(Found, &unwrapped(*Child)) != nullptr)
      return nullptr;
  return Found;
}

std::int64_t depthOf(const ClauseUse &Use) {
  const std::vector<TokenRange> &Arguments = Use.Written->Arguments;
  return Use.Written->Kind == ClauseKind::Tile ? std::ssize(Arguments)
                                               : Use.at(Arguments.front()).Value.value_or(1);
}

/// Takes in the inner loops of a collapse or tile clause.
void associate(PlanContext &C, LoopSite &Head, const ClauseUse &Use) {
  const Clause &Written = *Use.Written;
  const std::string Name(nameOf(Written.Kind));
  const std::int64_t Depth = depthOf(Use);
  LoopSite *Site = &Head;
  for (std::int64_t Count = 1; Count <= Depth; ++Count) {
    if (Written.Kind == ClauseKind::Tile)
      Site->Tile = Written.Arguments[Depth - Count];
    if (Count == Depth)
      break;
    const Stmt *Next = nextLoopOf(Site->body());
    if (Next == nullptr) {
      const auto IsLoop = [](const Stmt *S) { return isForLoop(unwrapped(*S)); };
      C.P.Report.error(Written.Range.Begin,
                       Name + " takes " + std::to_string(Depth) + " nested loops, but " +
                           (llvm::count_if(unwrapped(Site->body()).Children, IsLoop) > 1
                                ? "one of them holds more than one loop"
                                : "the nest has " + std::to_string(Count)));
      return;
    }
    if (Next != &unwrapped(Site->body()) && !Written.Has.Force)
      C.P.Report.nonstandard(Site->body().Range.Begin,
                             "the loops of " + Name +
                                 " are not tightly nested; the code between them may run more "
                                 "than once, as with 'collapse(force:)'");
    Site->Next = Next;
    Site = &C.Sites.at(Next);
    Site->Head = &Head;
  }
}

void attach(PlanContext &C, const Stmt &S) {
  const Directive &D = *S.Pragma;
  std::vector<ClauseUse> Clauses = clausesOf(S);
  llvm::erase_if(Clauses, [&](const ClauseUse &Use) { return !appliesToLoop(*Use.Written, D); });
  if (!D.isLoop() && Clauses.empty())
    return;
  const Stmt &Body = *S.Children.front();
  const Stmt &Loop = unwrapped(Body);
  if (!isForLoop(Loop)) {
    C.P.Report.error(Body.Range.Begin,
                     "the " + std::string(nameOf(D.Kind)) + " directive needs a for loop here");
    return;
  }
  LoopSite &Site = C.Sites.at(&Loop);
  if (D.isLoop() && Body.Kind == StmtKind::Block)
    C.P.Report.nonstandard(Body.Range.Begin,
                           "braces stand between the directive and its loop; remove them");
  else if (D.isLoop() && Site.HasDirective)
    C.P.Report.nonstandard(D.Range.Begin, "a second loop directive on one loop; their clauses are "
                                          "taken together, so write them on one line");
  if (Site.Whole == &Loop && !D.isCompute())
    Site.Whole = &S;
  Site.HasDirective = Site.HasDirective || D.isLoop();
  llvm::append_range(Site.Clauses, Clauses);
}

} // namespace

std::vector<ClauseUse> clausesOf(const Stmt &Directive) {
  std::vector<ClauseUse> Result;
  for (const Clause &Each : Directive.Pragma->Clauses)
    Result.push_back({&Each, &Directive});
  return Result;
}

VariableSet variablesIn(llvm::ArrayRef<ClauseUse> Clauses, ClauseKind Kind) {
  VariableSet Result;
  forEachOperand(Clauses, Kind, [&](const ClauseUse &Use, const Operand &Item) {
    if (const Variable *V = Use.variableOf(Item))
      Result.insert(V);
  });
  return Result;
}

std::vector<const Expr *> ownExpressions(const Stmt &S) {
  std::vector<const Expr *> Result;
  if (S.Init != nullptr)
    Result = ownExpressions(*S.Init);
  for (const Declarator &Each : S.Declarators)
    Result.push_back(Each.Init);
  Result.insert(Result.end(), {S.Value, S.Step});
  std::erase(Result, nullptr);
  return Result;
}

ClauseUse LoopSite::find(ClauseKind Kind) const {
  for (const ClauseUse &Use : Clauses)
    if (Use.Written->Kind == Kind)
      return Use;
  return Head != nullptr ? Head->find(Kind) : ClauseUse();
}

Axes LoopSite::levels() const {
  Axes Result = 0;
  for (const ClauseUse &Use : Clauses) {
    const Clause &Written = *Use.Written;
    if (Written.Kind == ClauseKind::Gang) {
      const std::int64_t Dimension =
          Written.Dimension.empty() ? 1 : Use.at(Written.Dimension).Value.value_or(1);
      Result |= axis::Gang << (std::clamp<std::int64_t>(Dimension, 1, 3) - 1);
    }
    Result |= Written.Kind == ClauseKind::Worker ? axis::Worker : 0;
    Result |= Written.Kind == ClauseKind::Vector ? axis::Vector : 0;
  }
  return Result;
}

ClauseUse PlanContext::find(ClauseKind Kind) const {
  return {Construct != nullptr ? Construct->Pragma->find(Kind) : nullptr, Construct};
}

const LoopSite *PlanContext::siteOf(const Stmt &S) const {
  const auto Found = Sites.find(&S);
  return Found != Sites.end() ? &Found->second : nullptr;
}

bool PlanContext::declares(const Variable &V) const { return isDeclaredIn(V, Body->Range); }

const Stmt &unwrapped(const Stmt &S) {
  const auto Matters = [](const Stmt *Child) {
    return Child->Kind != StmtKind::Empty &&
           !(isDirective(*Child, DirectiveKind::Cache) && Child->Children.empty());
  };
  const bool IsWrapper = S.Kind == StmtKind::Block ||
                         (S.Pragma != nullptr && (S.Pragma->Kind == DirectiveKind::Loop ||
                                                  S.Pragma->Kind == DirectiveKind::Cache));
  const bool HoldsOne = IsWrapper && llvm::count_if(S.Children, Matters) == 1;
  return *(HoldsOne ? &unwrapped(**llvm::find_if(S.Children, Matters)) : &S);
}

std::variant<CountedLoop, Mismatch> headerOf(const Stmt &Loop) {
  if (Loop.Kind == StmtKind::For) {
    auto Header = matchCountedLoop(Loop);
    const auto *Counted = std::get_if<CountedLoop>(&Header);
    if (Counted == nullptr || Counted->First == nullptr)
      return Header;
    // Every thread evaluates the start.
    const Effects Does = effectsOf(*Counted->First);
    if (Does.Written.empty() && (!Does.WritesIndirectly || Does.CallsUnknown))
      return Header;
    return Mismatch{Counted->First->Range.Begin, "its start has a side effect"};
  }
  if (Loop.Init != nullptr)
    return Mismatch{Loop.Init->Range.Begin, "it has an init-statement"};
  if (const Stmt *Jump = jumpOutOf(Loop))
    return Mismatch{Jump->Range.Begin, "this statement leaves it early"};
  if (const Stmt *Jump = jumpOutOf(*Loop.Children.front()); Jump && Jump->Kind == StmtKind::Break)
    return Mismatch{Jump->Range.Begin, "this statement leaves it early"};
  return CountedLoop{.Loop = &Loop, .Index = Loop.Declarators.front().Var};
}

std::optional<CountedLoop> countedLoop(const Stmt &Loop) {
  const auto Header = headerOf(Loop);
  const auto *Counted = std::get_if<CountedLoop>(&Header);
  return Counted != nullptr ? std::optional(*Counted) : std::nullopt;
}

bool startsAfresh(const CountedLoop &Header) {
  return Header.Bound == nullptr ||
         (Header.First != nullptr && !effectsOf(*Header.First).Mentioned.contains(Header.Index));
}

const Variable *LoopSite::privateIndex() const {
  const std::optional<CountedLoop> Header = isMarked() ? countedLoop(*Loop) : std::nullopt;
  return Header && Header->Bound != nullptr && startsAfresh(*Header) ? Header->Index : nullptr;
}

void findLoopSites(PlanContext &C) {
  const auto InScope = [&](const Stmt &S) {
    return S.Pragma == nullptr || !S.Pragma->isCompute() || &S == C.Construct;
  };
  const Stmt &Root = C.Construct != nullptr ? *C.Construct : *C.Body;
  std::vector<LoopSite *> InOrder;
  walk(Root, [&](const Stmt &S) {
    if (isForLoop(S))
      InOrder.push_back(&(C.Sites[&S] = {.Loop = &S, .Whole = &S}));
    return InScope(S);
  });
  walk(Root, [&](const Stmt &S) {
    if (InScope(S) && S.Pragma != nullptr && (S.Pragma->isLoop() || S.Pragma->isCompute()))
      attach(C, S);
    return InScope(S);
  });
  for (LoopSite *Site : InOrder)
    for (const ClauseUse &Use : Site->Clauses)
      if (Use.Written->Kind == ClauseKind::Collapse || Use.Written->Kind == ClauseKind::Tile)
        associate(C, *Site, Use);
}

VariableSet exposedVariables(const PlanContext &C, const Stmt &S,
                             const std::map<const Stmt *, VariableSet> &Hidden,
                             const std::set<TokenRange> &Skipped) {
  VariableSet Result;
  const auto Add = [&](const Expr *E) {
    walk(*E, [&](const Expr &Part) {
      if (Skipped.contains(Part.Range))
        return false;
      if (Part.Var != nullptr && !Part.Var->IsDeviceConstant)
        Result.insert(Part.Var);
      return true;
    });
  };
  llvm::for_each(ownExpressions(S), Add);
  for (const Stmt *Child : S.Children)
    Result.merge(exposedVariables(C, *Child, Hidden, Skipped));

  const LoopSite *Site = C.siteOf(S);
  if (Site == nullptr)
    return Result;
  if (const ClauseUse Gang = Site->find(ClauseKind::Gang);
      Gang && Gang.Written->Chunk && !Gang.Written->Chunk->empty())
    Add(&Gang.at(*Gang.Written->Chunk));
  for (const Variable *V : variablesIn(Site->Clauses, ClauseKind::Private))
    Result.erase(V);
  if (const Variable *Index = Site->privateIndex())
    Result.erase(Index);
  if (const auto More = Hidden.find(&S); More != Hidden.end())
    for (const Variable *V : More->second)
      Result.erase(V);
  return Result;
}

} // namespace acc2cuda
