// Ties each loop directive of a region or a routine to its loops.

#include "acc2cuda/Check/LoopSites.h"

#include "acc2cuda/Analysis/Scalars.h"

#include "llvm/ADT/STLExtras.h"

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
void associate(OffloadedCode &C, LoopSite &Head, const ClauseUse &Use) {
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
      C.Report.error(Written.Range.Begin,
                     Name + " takes " + std::to_string(Depth) + " nested loops, but " +
                         (llvm::count_if(unwrapped(Site->body()).Children, IsLoop) > 1
                              ? "one of them holds more than one loop"
                              : "the nest has " + std::to_string(Count)));
      return;
    }
    if (Next != &unwrapped(Site->body()) && !Written.Has.Force)
      C.Report.nonstandard(Site->body().Range.Begin,
                           "the loops of " + Name +
                               " are not tightly nested; the code between them may run more "
                               "than once, as with 'collapse(force:)'");
    Site->Next = Next;
    Site = &C.Sites.at(Next);
    Site->Head = &Head;
  }
}

void attach(OffloadedCode &C, const Stmt &S) {
  const Directive &D = *S.Pragma;
  std::vector<ClauseUse> Clauses = clausesOf(S);
  for (const ClauseUse &Use : Clauses)
    if (const Stmt *Loop = isReductionOnKernels(Use) ? loopOfReduction(Use) : nullptr)
      C.Sites.at(Loop).Clauses.push_back(Use);
  llvm::erase_if(Clauses, [&](const ClauseUse &Use) { return !appliesToLoop(*Use.Written, D); });
  if (!D.isLoop() && Clauses.empty())
    return;
  const Stmt &Body = *S.Children.front();
  const Stmt &Loop = unwrapped(Body);
  if (!isForLoop(Loop)) {
    C.Report.error(Body.Range.Begin,
                   "the " + std::string(nameOf(D.Kind)) + " directive needs a for loop here");
    return;
  }
  LoopSite &Site = C.Sites.at(&Loop);
  if (D.isLoop() && Body.Kind == StmtKind::Block)
    C.Report.nonstandard(Body.Range.Begin,
                         "braces stand between the directive and its loop; remove them");
  else if (D.isLoop() && Site.HasDirective)
    C.Report.nonstandard(D.Range.Begin, "a second loop directive on one loop; their clauses are "
                                        "taken together, so write them on one line");
  if (Site.Whole == &Loop && !D.isCompute())
    Site.Whole = &S;
  Site.HasDirective = Site.HasDirective || D.isLoop();
  llvm::append_range(Site.Clauses, Clauses);
}

} // namespace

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

ClauseUse OffloadedCode::find(ClauseKind Kind) const {
  return {Construct != nullptr ? Construct->Pragma->find(Kind) : nullptr, Construct};
}

const LoopSite *OffloadedCode::siteOf(const Stmt &S) const {
  const auto Found = Sites.find(&S);
  return Found != Sites.end() ? &Found->second : nullptr;
}

const Variable *LoopSite::privateIndex() const {
  const std::optional<CountedLoop> Header = isMarked() ? countedLoop(*Loop) : std::nullopt;
  return Header && Header->Bound != nullptr && startsAfresh(*Header) ? Header->Index : nullptr;
}

bool isReductionOnKernels(const ClauseUse &Use) {
  return Use.Written->Kind == ClauseKind::Reduction &&
         isDirective(*Use.Holder, DirectiveKind::Kernels);
}

const Stmt *loopOfReduction(const ClauseUse &Use) {
  const Variable *V = rootVariable(Use.at(Use.Written->Operands.front().Base));
  const auto Mentions = [&](const auto *Code) { return effectsOf(*Code).Mentioned.contains(V); };
  for (const Stmt *S = Use.Holder->Children.front(); V != nullptr;) {
    if (isForLoop(*S) && (V->Ty->Kind > TypeKind::Complex || readsIncomingValue(*S, *V)))
      return S;
    if (llvm::any_of(ownExpressions(*S), Mentions) || llvm::count_if(S->Children, Mentions) != 1)
      break;
    S = *llvm::find_if(S->Children, Mentions);
  }
  return nullptr;
}

void findLoopSites(OffloadedCode &C) {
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

} // namespace acc2cuda
