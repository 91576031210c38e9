// Schedules a nest whose iterations each reduce over inner loops, so that the launch can share the
// threads between outputs and terms as their numbers require.
//
// An output's body is a row of parallel loops with code between them. That code either is repeated
// by every thread in every phase, or stores to memory and is left to one thread.

#include "Schedule/Schedule.h"
#include "acc2cuda/Analysis/AliasQuery.h"
#include "acc2cuda/Analysis/ThreadIndices.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace acc2cuda {

namespace {

class Segmenter {
public:
  Segmenter(const LowerContext &C, const Stmt &Root, std::vector<LoopClass> Links)
      : C(C), Root(Root), Links(std::move(Links)), Top(this->Links.front()),
        Body(this->Links.back().Site->body()), Known(launchContextOf(C, Root)) {
    Known.MayAskDevice = false;
    Known.Copies.insert(Top.Temporaries.begin(), Top.Temporaries.end());
  }

  std::optional<Segmented> run() {
    if (!findOutputs() || !findLoops() || !dealWithTheRest())
      return std::nullopt;
    const HostExpr Outputs = tripsOf(this->Outputs);
    const SpreadLoop &First = Loops.front().Terms;
    const HostExpr Terms = tripsOf(First);
    const Stmt &Innermost = *First.Classes.back().Site->Loop;
    const bool IsByRows = hasCloserNeighbours(Innermost, *Links.back().Site->Loop);
    const bool IsAlways = IsByRows && !HasSizes && !isProduct(Innermost);
    constexpr std::int64_t FewestTerms = 64;
    if (Outputs.empty() || (!IsAlways && ConstantTerms.value_or(FewestTerms) < FewestTerms))
      return std::nullopt;

    plan(IsByRows ? axis::Vector : axis::Worker, Outputs, Terms);
    Result.Condition = conjunction(Conditions);
    if (!IsAlways)
      Result.Pays = {HostOp::SizeTest,
                     {Outputs, Terms.empty() ? host::labelled("unknown", -1) : Terms},
                     "too_few_outputs"};
    return std::move(Result);
  }

  /// Whether a thread for each output is the schedule for where outputs are many.
  bool leavesNest() const { return !HasSizes; }

private:
  struct InnerLoop {
    const Stmt *Statement = nullptr;
    SpreadLoop Terms;
    std::vector<Reduction> Reductions;
  };

  HostExpr tripsOf(const SpreadLoop &Spread) const {
    const auto Headers = llvm::map_to_vector(Spread.Classes, std::mem_fn(&LoopClass::Header));
    return estimateTrips(C, Headers, Root);
  }

  /// Takes a loop into one that is spread, if nothing ties it to a schedule.
  bool join(SpreadLoop &Spread, const LoopClass &Next) {
    const LoopSite &Site = *Next.Site;
    const ClauseUse Gang = Site.find(ClauseKind::Gang);
    if (!Next.IsParallel || Next.Header.Bound == nullptr || !startsAfresh(Next.Header) ||
        !Next.Kept.empty() || !Next.Lost.empty() || !Next.Carried.empty() ||
        (Gang && (Gang.Written->Chunk || !Gang.Written->Arguments.empty())))
      return false;
    if (!Spread.Classes.empty() && (Site.Loop != &unwrapped(Spread.body()) ||
                                    !isInvariantIn(Next.Header, *Spread.site().Loop)))
      return false;
    if (llvm::any_of(Spread.Classes, [&](const LoopClass &Each) {
          return Each.Header.Index->Name == Next.Header.Index->Name;
        }))
      return false;
    for (const ClauseKind Level : {ClauseKind::Worker, ClauseKind::Vector})
      HasSizes |= Site.find(Level) && !Site.find(Level).Written->Arguments.empty();
    llvm::append_range(Conditions, Next.Conditions);
    Spread.Classes.push_back(Next);
    return true;
  }

  bool findOutputs() {
    HasSizes = static_cast<bool>(C.find(ClauseKind::VectorLength));
    for (const LoopClass &Link : Links) {
      if (!join(Outputs, Link))
        return false;
      Known.Copies.insert(Link.Header.Index);
    }
    for (const Reduction &Each : reductionsOf(C, *Top.Site, &Top)) {
      if (!Each.Target.empty() || !isPlainNumber(*Each.Copy.Var->Ty))
        return false;
      OfKernel.insert(Each.Copy.Var);
      Known.Copies.insert(Each.Copy.Var);
    }
    const auto IsPrivateData = [&](const Variable *V) {
      return (isOwn(*V) || privateClause(C, *V)) && !isDeclaredIn(*V, Root.Range) &&
             V->Ty->Kind >= TypeKind::Pointer && mayWriteThrough(Root, *V) &&
             exposedVariables(C, Body).contains(V);
    };
    return Body.Kind == StmtKind::Block && !hasRaggedRows(C, Root, Outputs) &&
           directivesIn(Root, DirectiveKind::Cache).empty() &&
           effectsOf(Root).CallLevel == Level::Seq &&
           llvm::none_of(effectsOf(Root).Mentioned, IsPrivateData);
  }

  bool isOwn(const Variable &V) const {
    return isOfIteration(V, Root, Top) || llvm::any_of(Links, [&](const LoopClass &Link) {
             return variablesIn(Link.Site->Clauses, ClauseKind::Private).contains(&V);
           });
  }

  /// The output's variables that S changes.
  VariableSet changedBy(const Stmt &S) const {
    VariableSet Changed = effectsOf(S).Written;
    Changed.insert(effectsOf(S).Escaped.begin(), effectsOf(S).Escaped.end());
    const VariableSet Exposed = exposedVariables(C, S);
    std::erase_if(Changed, [&](const Variable *V) {
      return isDeclaredIn(*V, S.Range) || !Exposed.contains(V) || OfKernel.contains(V) ||
             !(isOwn(*V) || !isInDeviceMemory(C, *V));
    });
    return Changed;
  }

  bool readReductions(InnerLoop &Loop) const {
    const LoopClass &Class = Loop.Terms.Classes.front();
    VariableSet Changed = changedBy(*Loop.Statement);
    for (const LoopClass &Each : Loop.Terms.Classes)
      Changed.erase(Each.Header.Index);
    for (const Variable *V : Class.Temporaries)
      Changed.erase(V);
    for (Reduction &Each : reductionsOf(C, *Class.Site, &Class)) {
      const Variable &V = *Each.Copy.Var;
      if (!Each.Target.empty() || !isPlainNumber(*V.Ty) || (!isOwn(V) && !OfKernel.contains(&V)))
        return false;
      Changed.erase(&V);
      if (!OfKernel.contains(&V))
        Loop.Reductions.push_back(std::move(Each));
    }
    return Changed.empty();
  }

  /// Takes in the tightly nested loops that reduce into nothing else.
  void collapse(SpreadLoop &Terms) {
    const LoopClass First = Terms.Classes.front();
    const std::vector<Reduction> Outer = reductionsOf(C, *First.Site, &First);
    while (const LoopSite *Site = C.siteOf(unwrapped(Terms.body()))) {
      const LoopClass Next = classifyLoop(C, *Site, Root);
      const auto IsOuter = [&](const Reduction &Each) {
        return llvm::any_of(Outer, [&](const Reduction &Other) {
          return Other.Copy.Var == Each.Copy.Var && Other.Operator == Each.Operator;
        });
      };
      if ((isShort(Next) && !Site->isMarked()) ||
          !llvm::all_of(reductionsOf(C, *Site, &Next), IsOuter) || !join(Terms, Next))
        return;
    }
  }

  bool findLoops() {
    for (const Stmt *S : Body.Children) {
      const LoopSite *Site = C.siteOf(unwrapped(*S));
      if (Site == nullptr || Site->Whole != S)
        continue;
      InnerLoop Loop{S};
      if (!join(Loop.Terms, classifyLoop(C, *Site, Root)))
        continue;
      collapse(Loop.Terms);
      std::optional<std::int64_t> Trips = 1;
      for (const LoopClass &Each : Loop.Terms.Classes) {
        const std::optional<std::int64_t> Own = constantTrips(Each.Header);
        Trips = Trips && Own ? std::optional(std::min<std::int64_t>(*Trips, 1 << 20) *
                                             std::min<std::int64_t>(*Own, 1 << 20))
                             : std::nullopt;
      }
      if (Trips && *Trips < 32)
        continue;
      if (Loops.empty())
        ConstantTerms = Trips;
      if (levelsWithin(C, Loop.Terms.body()) != 0 || !readReductions(Loop))
        return false;
      Loops.push_back(std::move(Loop));
    }
    return llvm::any_of(Loops, [](const InnerLoop &Each) { return !Each.Reductions.empty(); });
  }

  bool isApart(const AccessSet &One, const AccessSet &Other) {
    const AliasResult Found = mayAlias(Root, One, Other, Known, Granularity::Bytes);
    llvm::append_range(Conditions, Found.Conditions);
    return Found.Kind != AliasResult::Maybe;
  }

  /// Whether code has the same outcome in each phase. What follows the last loop comes after all.
  bool canRepeat(const Effects &Does, TokenRange Code) {
    const TokenRange Early{Body.Range.Begin, Loops.back().Statement->Range.End};
    return isRepeatable(Does, Root, Top) && isApart({.Kind = AccessKind::Read, .Within = Code},
                                                    {.Kind = AccessKind::Write, .Within = Early});
  }

  /// Whether one thread can run S while others are in the next loop.
  bool canLead(const Stmt &S, TokenRange Next) {
    return S.Kind != StmtKind::Declaration && changedBy(S).empty() && !effectsOf(S).CallsUnknown &&
           isApart({.Kind = AccessKind::Write, .Within = S.Range}, {.Within = Next}) &&
           isApart({.Within = S.Range}, {.Kind = AccessKind::Write, .Within = Next});
  }

  bool canRepeatHeaders(const SpreadLoop &Spread) {
    return llvm::all_of(Spread.Classes, [&](const LoopClass &Each) {
      const CountedLoop &Header = Each.Header;
      return llvm::all_of(std::array{Header.First, Header.Bound, Header.Step}, [&](const Expr *E) {
        return E == nullptr || canRepeat(effectsOf(*E), E->Range);
      });
    });
  }

  /// Whether S has no loop that deserves more than one thread.
  bool isSerial(const Stmt &S) const {
    bool Found = false;
    walk(S, [&](const Stmt &Each) {
      if (const LoopSite *Site = C.siteOf(Each); Site != nullptr && !Found) {
        const LoopClass Class = classifyLoop(C, *Site, Root);
        Found = Class.IsParallel && !isShort(Class);
      }
      return !Found;
    });
    return !Found;
  }

  bool dealWithTheRest() {
    auto Next = Loops.begin();
    for (const Stmt *S : Body.Children) {
      if (Next != Loops.end() && S == Next->Statement) {
        if (!canRepeatHeaders((Next++)->Terms))
          return false;
      } else if (!isSerial(*S) || jumpInto(*S) != nullptr ||
                 (Next != Loops.end() && jumpOutOf(*S) != nullptr)) {
        return false;
      } else if (Next == Loops.end()) {
        Tail = {Tail.empty() ? S->Range.Begin : Tail.Begin, S->Range.End};
      } else if (!canRepeat(effectsOf(*S), S->Range)) {
        if (!canLead(*S, Next->Statement->Range))
          return false;
        Result.Marks.push_back({op::LeadSegment{}, S->Range});
      }
    }
    return canRepeatHeaders(Outputs);
  }

  /// Whether neighbouring outputs share loads along two loops, which tiles can use.
  bool isProduct(const Stmt &Terms) const {
    const auto Shares = [&](const LoopClass &Link) {
      bool Found = false;
      walkExpressions(Terms, [&](const Expr &E) {
        Found = Found || (E.Kind == ExprKind::Subscript && isPlainNumber(*E.Ty) &&
                          strideOf(*Link.Site->Loop, E) == 0 && strideOf(Terms, E) != 0);
        return !Found;
      });
      return Found;
    };
    return Links.size() >= 2 && llvm::all_of(llvm::ArrayRef(Links).take_back(2), Shares);
  }

  void plan(Axes Lanes, const HostExpr &OutputTrips, const HostExpr &TermTrips) {
    Segmentation Counts{Lanes, static_cast<unsigned>(Loops.size()), 0, !Tail.empty()};
    Schedule &Plan = Result.Plan;
    Outputs.Along = axis::Gang | ((axis::Vector | axis::Worker) & ~Lanes);
    Plan.Loops[Top.Site->Loop] = Outputs;
    for (InnerLoop &Each : Loops) {
      Each.Terms.Along = axis::Gang2 | Lanes;
      Plan.Loops[Each.Terms.site().Loop] = Each.Terms;
      Counts.Variables += Each.Reductions.size();
      Nodes Before;
      Nodes After;
      if (!Each.Reductions.empty())
        Before.push_back({op::BeginSegment{Each.Reductions}});
      if (&Each != &Loops.back() || !Tail.empty())
        After.push_back({op::EndSegment{Each.Reductions}});
      Result.Marks.push_back(around(op::Sequence{}, Each.Statement->Range, Before, After));
    }
    if (!Tail.empty())
      Result.Marks.push_back({op::LeadSegment{}, Tail});
    Plan.HasSeveralGangs = true;
    Plan.Top = Top;
    Plan.Launch = {.Grid = {{.Trips = OutputTrips}, {.Trips = TermTrips}},
                   .MaxThreads = 256,
                   .Segments = Counts};
  }

  const LowerContext &C;
  const Stmt &Root;
  const std::vector<LoopClass> Links;
  const LoopClass &Top;
  const Stmt &Body;
  LaunchContext Known;
  SpreadLoop Outputs;
  /// The variables that the whole nest reduces into.
  VariableSet OfKernel;
  std::vector<InnerLoop> Loops;
  /// Of the first.
  std::optional<std::int64_t> ConstantTerms;
  TokenRange Tail;
  /// The program asks for a number of workers or lanes.
  bool HasSizes = false;
  std::vector<Condition> Conditions;
  Segmented Result;
};

} // namespace

std::optional<Segmented> scheduleSegments(const LowerContext &C, const Stmt &Root) {
  if (asksForThreadIndex(C.P, Root))
    return std::nullopt;
  if (!C.Options.Optimise || C.AnalysisHasNoSay || C.find(ClauseKind::NumGangs) ||
      C.find(ClauseKind::NumWorkers))
    return std::nullopt;
  const std::vector<LoopClass> Links = nestOf(C, Root);
  if (Links.empty())
    return std::nullopt;
  Segmenter Finder(C, Root, Links);
  std::optional<Segmented> Result = Finder.run();
  if (Result && !Result->Pays.empty() && Finder.leavesNest())
    Result->Otherwise = spreadNest(C, Root, Links);
  return Result;
}

void markSegments(const Segmented &How, Node &Kernel) {
  Node &Body = Kernel.Children.front();
  for (op::Loop *Each : opsOf<op::Loop>(Body))
    Each->How = (Each->Along & axis::Gang) != 0 ? Distribution::Outputs : Distribution::Terms;
  for (const Node &Each : How.Marks)
    insert(Body, Each);
  Body.Children.insert(Body.Children.begin(),
                       {op::DeclareSegments{How.Plan.Launch.Segments->Lanes}});
}

} // namespace acc2cuda
