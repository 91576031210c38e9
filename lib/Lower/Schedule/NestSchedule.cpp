// Schedules a tight nest of independent loops as one iteration space.
//
// The loops keep their order in the text. Each gets one axis of the grid, and the one that walks
// memory in the smallest steps gets x, so that neighbouring threads touch neighbouring elements.

#include "Schedule/Schedule.h"
#include "Schedule/StaticChunks.h"
#include "acc2cuda/Analysis/ThreadIndices.h"

namespace acc2cuda {
namespace {

bool hasAtomic(const Stmt &Loop) {
  bool Found = false;
  walk(Loop, [&](const Stmt &S) {
    Found = Found || (S.Pragma != nullptr && S.Pragma->Kind == DirectiveKind::Atomic);
    return !Found;
  });
  return Found;
}

class Nest {
public:
  Nest(const LowerContext &C, const Stmt &Root) : C(C), Root(Root) {
    const LoopSite *Site = C.siteOf(unwrapped(Root));
    if (Site == nullptr)
      return;
    Known = launchContextOf(C, Root);
    std::vector<const Stmt *> Unsynchronised;
    while (Site != nullptr) {
      LoopClass Next = classifyLoop(C, *Site, Root, Unsynchronised);
      if (!fits(Next))
        break;
      // These are each thread's own, wherever their last values go.
      if (Links.empty())
        Known.Copies.insert(Next.Temporaries.begin(), Next.Temporaries.end());
      Known.Copies.insert(Next.Header.Index);
      llvm::append_range(Next.Conditions, std::exchange(Conditions, {}));
      if (!Next.IsParallel)
        Unsynchronised.push_back(Site->Loop);
      Links.push_back(std::move(Next));
      Site = innerLoop(Site->body());
    }
    while (!Links.empty() && !Links.back().IsParallel)
      Links.pop_back();
  }

  std::vector<LoopClass> Links;

private:
  /// Whether threads can read this while others are already in the inner loop. Teams need no check,
  /// so only a nest that cannot have them takes one.
  bool readsNothingWritten(TokenRange Code) {
    const AliasResult Found = mayAlias(Root, {.Kind = AccessKind::Read, .Within = Code},
                                       {.Kind = AccessKind::Write}, Known, Granularity::Bytes);
    llvm::append_range(Conditions, Found.Conditions);
    return Found.Kind == AliasResult::No ||
           (Found.Kind == AliasResult::NoIf && !Links.front().IsParallel);
  }

  bool canRepeat(const Expr *E) {
    return E == nullptr ||
           (isRepeatable(effectsOf(*E), Root, Links.front()) && readsNothingWritten(E->Range));
  }

  bool canRepeat(const Stmt &S) {
    const LoopSite *Site = C.siteOf(unwrapped(S));
    const bool IsLong = S.isLoop() || (Site != nullptr && !isShort(classifyLoop(C, *Site, Root)));
    return isRepeatable(effectsOf(S), Root, Links.front()) && !IsLong && levelsWithin(C, S) == 0 &&
           readsNothingWritten(S.Range);
  }

  /// The loop that ends Body, if all that leads to it can be repeated by every thread.
  const LoopSite *innerLoop(const Stmt &Body) {
    const Stmt &S = unwrapped(Body);
    if (const LoopSite *Site = C.siteOf(S))
      return Site;
    const bool KeepsValues = !Links.front().Kept.empty();
    if (S.Kind == StmtKind::If && S.Children.size() == 1 && S.Init == nullptr && !KeepsValues)
      return canRepeat(S.Value) ? innerLoop(*S.Children.front()) : nullptr;
    if (S.Kind != StmtKind::Block || S.Children.empty())
      return nullptr;
    const auto IsFine = [&](const Stmt *Earlier) {
      return canRepeat(*Earlier) && !(KeepsValues && jumpOutOf(*Earlier) != nullptr);
    };
    return llvm::all_of(llvm::drop_end(S.Children), IsFine) ? innerLoop(*S.Children.back())
                                                            : nullptr;
  }

  bool fits(const LoopClass &Next) {
    if (Next.Header.Loop == nullptr || !Next.Carried.empty())
      return false;
    if (Links.empty())
      return Next.IsParallel || (Next.Kept.empty() && Next.Lost.empty());
    const LoopClass &Top = Links.front();
    const bool IsCollapsed = Next.Site->Head != nullptr;
    if (!IsCollapsed && !C.Options.Optimise && !C.isKernels() && !Next.Site->HasDirective)
      return false;
    // Neighbouring threads would only queue for the same few atomics.
    if (!IsCollapsed && Next.Site->levels() == 0 && isShort(Next) && hasAtomic(*Next.Site->Loop))
      return false;
    // Rows whose lengths come from a table are for teams, which can fit their lanes to them.
    if (!IsCollapsed && Top.IsParallel && Links.size() == 1 && hasRaggedRows(C, Root, {{Top}}))
      return false;
    // Last values are taken from the last iteration of a parallel outermost loop.
    if (!Top.IsParallel && !Next.Kept.empty())
      return false;
    if (!Top.Kept.empty() && (!Next.IsParallel || !isInvariantIn(Next.Header, Root)))
      return false;
    const CountedLoop &Header = Next.Header;
    if (Header.Bound != nullptr && Header.First == nullptr)
      return false;
    if (!IsCollapsed &&
        !(canRepeat(Header.First) && canRepeat(Header.Bound) && canRepeat(Header.Step) &&
          (Header.Bound != nullptr || canRepeat(Header.Loop->Value))))
      return false;
    // Only the whole nest can finish a reduction.
    std::set<std::string> Outer;
    for (const Reduction &Each : reductionsOf(C, *Top.Site, &Top))
      Outer.insert(Each.Copy.Var->HostName);
    return llvm::all_of(reductionsOf(C, *Next.Site, &Next), [&](const Reduction &Each) {
      return Outer.contains(Each.Copy.Var->HostName);
    });
  }

  const LowerContext &C;
  const Stmt &Root;
  LaunchContext Known;
  /// What the code since the last link needs, for the next to be spread.
  std::vector<Condition> Conditions;
};

/// Whether a recurrence beside Loop has more to do, for which a team would have one thread.
bool isOutweighed(const LowerContext &C, const Stmt &Loop) {
  const auto SizeOf = [](const Stmt &S) { return S.Range.End - S.Range.Begin; };
  return llvm::any_of(Loop.Parent->Children, [&](const Stmt *Beside) {
    const LoopSite *Site = C.siteOf(unwrapped(*Beside));
    return Site != nullptr && SizeOf(*Beside) > SizeOf(Loop) &&
           stridesOf(*Site->Loop).Contiguous > 0 && !hasParallelism(C, *Beside);
  });
}

bool needsTeams(const LowerContext &C, const Stmt &Root, llvm::ArrayRef<LoopClass> Links) {
  if (asksForThreadIndex(C.P, Root))
    return true;
  Strides Best;
  for (const LoopClass &Link : Links) {
    if (heedsChunk(C, *Link.Site))
      return true;
    // A window between the levels is the gang's to stage.
    const auto IsCache = [](const Stmt *S) {
      return S->Pragma != nullptr && S->Pragma->Kind == DirectiveKind::Cache;
    };
    if (&Link != &Links.back() &&
        (IsCache(&Link.Site->body()) || llvm::any_of(Link.Site->body().Children, IsCache)))
      return true;
    if (const Strides Own = stridesOf(*Link.Site->Loop);
        Link.IsParallel && Own.Contiguous >= Best.Contiguous)
      Best = Own;
  }
  const Stmt &Inner = Links.back().Site->body();
  return levelsWithin(C, Inner) != 0 ||
         (Links.front().Kept.empty() && wantsLanes(C, Inner, Root, Best));
}

/// The parallel loops, innermost axis first, in at most three groups.
std::vector<SpreadLoop> chooseAxes(const LowerContext &C, const Stmt &Root,
                                   llvm::ArrayRef<LoopClass> Links) {
  std::vector<SpreadLoop> Groups;
  for (const LoopClass &Link : Links)
    if (Link.IsParallel)
      Groups.push_back({{Link}});
  // The outer loops of a long collapse share an axis.
  const auto CanJoin = [&] {
    const LoopClass &Last = Groups[0].Classes.back();
    const LoopClass &Next = Groups[1].Classes.front();
    return Next.Site->Head != nullptr && Next.Site->Loop == &unwrapped(Last.Site->body()) &&
           isInvariantIn(Next.Header, Root) && Links.front().Kept.empty();
  };
  while (Groups.size() > 3 && CanJoin()) {
    Groups[0].Classes.push_back(Groups[1].Classes.front());
    Groups.erase(Groups.begin() + 1);
  }
  std::ranges::reverse(Groups);
  if (C.Options.Optimise)
    std::ranges::stable_sort(Groups, {}, [](const SpreadLoop &Group) {
      return stridesOf(*Group.Classes.back().Site->Loop).Cost;
    });
  while (Groups.size() > 3) {
    const auto Short =
        llvm::find_if(Groups, [](const SpreadLoop &Group) { return isShort(Group.Classes[0]); });
    Groups.erase(Short != Groups.end() ? Short : Groups.end() - 1);
  }
  static constexpr std::array Order{axis::GridX, axis::GridY, axis::GridZ};
  for (const auto [Group, Along] : llvm::zip(Groups, Order))
    Group.Along = Along;
  return Groups;
}

HostExpr sizeOn(const LowerContext &C, const LoopSite &Site, ClauseKind Kind, unsigned &Product) {
  const ClauseUse Use = Site.find(Kind);
  if (!Use || Use.Written->Arguments.empty() || (Site.Head != nullptr && Site.levels() == 0))
    return {};
  const TokenRange Size = Use.Written->Arguments.front();
  Product *= std::clamp<std::int64_t>(Use.at(Size).Value.value_or(1024), 1, 1024);
  return C.written(Size);
}

AxisRequest request(const LowerContext &C, const Stmt &Root, const SpreadLoop &Group,
                    llvm::ArrayRef<LoopClass> Links, unsigned &Threads) {
  const LoopSite &Site = Group.site();
  std::vector<CountedLoop> Headers;
  for (const LoopClass &Each : Group.Classes)
    Headers.push_back(Each.Header);
  unsigned Unused = 1;
  AxisRequest Result{.Trips = estimateTrips(C, Headers, Root),
                     .Blocks = sizeOn(C, Site, ClauseKind::Gang, Unused),
                     .Threads = sizeOn(C, Site, ClauseKind::Vector, Threads)};
  if (Result.Threads.empty())
    Result.Threads = sizeOn(C, Site, ClauseKind::Worker, Threads);
  ClauseUse Other = Site.find(ClauseKind::Tile);
  TokenRange Size = Site.Tile;
  if (!Other && Group.Along == axis::GridX && C.find(ClauseKind::VectorLength)) {
    Other = C.find(ClauseKind::VectorLength);
    Size = Other.Written->Arguments.front();
  }
  if (Result.Threads.empty() && !Size.empty()) {
    Result.Threads = C.written(Size);
    Threads *= std::clamp<std::int64_t>(Other.at(Size).Value.value_or(1024), 1, 1024);
  }
  // If an outer loop runs in order after all, its iterations are not kept apart by barriers.
  std::vector<Condition> Conditions;
  for (const LoopClass &Link : Links) {
    llvm::append_range(Conditions, Link.Conditions);
    if (Link.Site == Group.Classes.back().Site)
      break;
  }
  Result.Condition = conjunction(Conditions);
  return Result;
}

} // namespace

bool isShort(const LoopClass &Class) {
  constexpr std::int64_t MostTrips = 31;
  const auto Trips = Class.Header.Bound != nullptr ? constantTrips(Class.Header) : std::nullopt;
  return Trips && *Trips <= MostTrips;
}

bool isOfIteration(const Variable &V, const Stmt &Root, const LoopClass &Top) {
  return (isDeclaredIn(V, Root.Range) && !V.IsReference) || Top.Temporaries.contains(&V) ||
         variablesIn(Top.Site->Clauses, ClauseKind::Private).contains(&V);
}

bool isRepeatable(const Effects &Does, const Stmt &Root, const LoopClass &Top) {
  const auto IsOwn = [&](const Variable *V) {
    return isOfIteration(*V, Root, Top) && V->Ty->isScalar() && !Top.Kept.contains(V);
  };
  // A struct will do if it never changes.
  const auto IsValue = [&](const Variable *V) {
    return V->Ty->isScalar() || (V->Ty->Kind == TypeKind::Record && isUnchangedObject(Root, *V));
  };
  return !Does.WritesIndirectly && !Does.CallsUnknown && Does.CallLevel == Level::Seq &&
         Does.Escaped.empty() && llvm::all_of(Does.Written, IsOwn) &&
         llvm::all_of(Does.Declared, IsValue);
}

std::vector<LoopClass> nestOf(const LowerContext &C, const Stmt &Root) {
  return Nest(C, Root).Links;
}

bool wantsLanes(const LowerContext &C, const Stmt &Body, const Stmt &Root, const Strides &Around) {
  bool Wants = false;
  walk(Body, [&](const Stmt &S) {
    const LoopSite *Site = Wants ? nullptr : C.siteOf(S);
    if (Site == nullptr || (!Site->HasDirective && Site->Head == nullptr && !C.Options.Optimise))
      return !Wants;
    const bool IsAsked = Site->HasDirective || Site->Head != nullptr;
    const Strides Own = stridesOf(S);
    const bool IsBetter = Own.Contiguous > Around.Contiguous ||
                          (Own.Contiguous == Around.Contiguous && Own.Strided < Around.Strided);
    if (IsAsked ? Around.Contiguous > 0 && !IsBetter : Own.Contiguous <= 2 * Around.Contiguous)
      return true;
    const LoopClass Class = classifyLoop(C, *Site, Root);
    Wants = Class.IsParallel && !isShort(Class) && Class.Kept.empty() &&
            (IsAsked || !isOutweighed(C, S));
    return !Wants;
  });
  return Wants;
}

bool isParallelNest(const LowerContext &C, const Stmt &Root) {
  const std::vector<LoopClass> Links = Nest(C, Root).Links;
  return !Links.empty() && levelsWithin(C, Links.back().Site->body()) == 0;
}

bool outgrowsItsGangs(const LowerContext &C) {
  if (!C.Options.Optimise || (!C.find(ClauseKind::NumGangs) && !C.find(ClauseKind::NumWorkers)))
    return false;
  // A size of one may be all that keeps a wrongly marked loop in order.
  const auto IsHint = [&](ClauseKind Kind) {
    const ClauseUse Use = C.find(Kind);
    if (!Use)
      return true;
    const Expr &Size = Use.at(Use.Written->Arguments.front());
    const Effects Does = effectsOf(Size);
    return Use.Written->Arguments.size() == 1 && Size.Value != 1 && Does.Written.empty() &&
           !Does.WritesIndirectly && !Does.CallsUnknown;
  };
  const std::vector<LoopClass> Links = Nest(C, *C.Body).Links;
  static constexpr std::array Levels{axis::Gang, axis::Worker, axis::Vector};
  const auto HasLevel = [](const auto &Pair) {
    const auto &[Link, Level] = Pair;
    return Link.IsParallel && Link.Site->levels() == Level;
  };
  return IsHint(ClauseKind::NumGangs) && IsHint(ClauseKind::NumWorkers) &&
         Links.size() >= Levels.size() && llvm::all_of(llvm::zip(Links, Levels), HasLevel) &&
         Links.front().Kept.empty() && !needsTeams(C, *C.Body, Links);
}

std::optional<Schedule> scheduleNest(const LowerContext &C, const Stmt &Root) {
  const std::vector<LoopClass> Links = Nest(C, Root).Links;
  if (Links.empty())
    return std::nullopt;
  // Teams cannot keep the last values, nor let gangs drift apart in an outer sequential loop.
  const bool CanUseTeams = Links.front().IsParallel;
  const bool HasInnerLevels = levelsWithin(C, Links.back().Site->body()) != 0;
  const bool SetsSizesAside = outgrowsItsGangs(C);
  const bool KeepsSizes =
      !SetsSizesAside && (C.find(ClauseKind::NumGangs) || C.find(ClauseKind::NumWorkers));
  if (HasInnerLevels ||
      (CanUseTeams && Links.front().Kept.empty() && (KeepsSizes || needsTeams(C, Root, Links))))
    return std::nullopt;
  if (SetsSizesAside)
    C.Report.remark(C.Construct->Range.Begin, "schedule",
                    "the nest takes the whole grid, since it cannot tell how many gangs and "
                    "workers run it; -O0 keeps num_gangs and num_workers");
  return spreadNest(C, Root, Links);
}

Schedule spreadNest(const LowerContext &C, const Stmt &Root, llvm::ArrayRef<LoopClass> Links) {
  Schedule Result{.HasSeveralGangs = true, .Top = Links.front(), .Launch = {.IsNest = true}};
  unsigned Threads = 1;
  for (SpreadLoop &Group : chooseAxes(C, Root, Links)) {
    Result.Launch.Grid.push_back(request(C, Root, Group, Links, Threads));
    Threads = std::min(Threads, 1024U);
    if (Group.Along == axis::GridX && Group.Classes.back().Site != Links.back().Site)
      C.Report.remark(Group.site().Loop->Range.Begin, "schedule",
                      "interchanged: this loop walks memory in the smallest steps, so it runs "
                      "along threadIdx.x");
    Result.Loops[Group.site().Loop] = std::move(Group);
  }
  Result.Launch.MaxThreads = std::max(std::bit_floor(Threads), 256U);
  return Result;
}

} // namespace acc2cuda
