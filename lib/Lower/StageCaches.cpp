// Stages the windows of cache directives in shared memory, or says why it cannot.

#include "Schedule/Schedule.h"

namespace acc2cuda {
namespace {

/// With the privates' 32 KiB and the teams' scratch, this stays within a block's 48 KiB.
constexpr std::uint64_t CacheLimit = 14ULL * 1024;

/// The statements to which a cache directive applies.
std::vector<const Stmt *> scopeOf(const Stmt &Directive) {
  if (!Directive.Children.empty())
    return Directive.Children;
  const std::vector<const Stmt *> &Siblings = Directive.Parent->Children;
  return {llvm::find(Siblings, &Directive) + 1, Siblings.end()};
}

class CachePlanner {
public:
  CachePlanner(const LowerContext &C, const Stmt &Root, const Schedule &Plan, Kernel &K)
      : C(C), Root(Root), Plan(Plan), K(K) {}

  void plan(const Stmt &Directive, Axes Team) {
    forEachOperand(
        clausesOf(Directive), ClauseKind::Cache, [&](const ClauseUse &Use, const Operand &Item) {
          CachedWindow Window{.Directive = &Directive, .Array = {Use.variableOf(Item)}};
          std::string Why = whyNotHere(Directive, Team);
          if (Why.empty())
            Why = whyNotArray(Item, Window);
          if (Why.empty())
            Why = measure(Use, Item, Window);
          const std::string Name = "'" + C.spell(Item.Range) + "'";
          if (!Why.empty()) {
            C.Report.warning(Item.Range.Begin, Name + " is not staged in shared memory: " + Why);
            return;
          }
          C.Report.remark(Item.Range.Begin, "cache", Name + " is staged in shared memory");
          K.Body.Caches.push_back(std::move(Window));
        });
    if (K.Body.Caches.empty() || !K.Launch.IsNest)
      return;
    K.Body.IsInLockstep = true;
    for (const auto [Index, Request] : llvm::enumerate(K.Launch.Grid))
      Request.Threads = std::to_string(threadsAlong(Index));
  }

private:
  std::int64_t threadsAlong(size_t Index) const {
    std::int64_t Asked = 0;
    if (!llvm::StringRef(K.Launch.Grid[Index].Threads).getAsInteger(10, Asked) && Asked > 0)
      return std::min<std::int64_t>(Asked, 1024);
    static constexpr std::array<std::int64_t, 3> OfSeveral{32, 8, 1};
    return K.Launch.Grid.size() == 1 ? 256 : OfSeveral.at(Index);
  }

  /// Whether every thread of a block can be brought to a directive in a nest's innermost body.
  bool opensNestBody(const Stmt &Directive) const {
    const Stmt *Inner = &unwrapped(Root);
    const Stmt *Body = nullptr;
    for (size_t Count = 0; Count < Plan.Loops.size(); ++Count) {
      const auto Spread = Plan.Loops.find(Inner);
      if (Spread == Plan.Loops.end() || Spread->second.Classes.size() != 1 ||
          !isInvariantIn(Spread->second.Classes.front().Header, Root))
        return false;
      Body = &Spread->second.body();
      Inner = &unwrapped(*Body);
    }
    if (Body == &Directive)
      return K.LastValues.empty();
    const auto IsEarly = [](const Stmt *S) {
      const Effects Does = effectsOf(*S);
      return (isDirective(*S, DirectiveKind::Cache) && S->Children.empty()) ||
             (S->Kind == StmtKind::Declaration && !Does.WritesIndirectly && !Does.CallsUnknown &&
              Does.Written.empty());
    };
    return Directive.Parent == Body && K.LastValues.empty() &&
           std::all_of(Body->Children.begin(), llvm::find(Body->Children, &Directive), IsEarly);
  }

  std::string whyNotHere(const Stmt &Directive, Axes Team) const {
    if (Plan.Launch.IsNest ? opensNestBody(Directive) : Team == axis::Block)
      return "";
    return "not all threads of a gang reach the directive together; put it first in the innermost "
           "loop of a tight parallel nest, or in a gang loop outside its vector loops";
  }

  std::string whyNotArray(const Operand &Item, CachedWindow &Window) {
    const Variable *V = Window.Array.Var;
    const auto Given =
        llvm::find_if(K.Parameters, [&](const Parameter &Each) { return Each.Var == V; });
    if (Given == K.Parameters.end() || Given->IsResult || V->Ty->IsClass ||
        (Given->How != Passing::Address && Given->How != Passing::Reference))
      return "it is not a built-in array or pointer that the host maps for this kernel";
    const Type *Element = V->Ty;
    for (size_t Level = 0; Level < Item.Subscripts.size() && Element != nullptr; ++Level)
      Element = Level == 0 || (Element->Length && !Element->IsClass) ? Element->Element : nullptr;
    if (Element == nullptr || !isPlainNumber(*Element) || Element->IsVolatile)
      return "its elements are not plain numbers in rows of constant length";
    if (mayWriteThrough(Root, *V) || effectsOf(Root).Written.contains(V))
      return "the kernel may write it";
    const AliasResult Found = mayConflictWithOthers(Root, *V, launchContextOf(C, Root));
    if (Found.Kind == AliasResult::Maybe)
      return "the kernel writes through a pointer that may lead to it";
    Window.Array.Condition = conjunction(Found.Conditions);
    for (const Stmt *S : scopeOf(*Window.Directive))
      walkExpressions(
          *S, [&](const Expr &E) { return !addMention(E, Item.Subscripts.size(), Window); });
    Bytes = Element->Size;
    return Window.Mentions.empty() ? "nothing after the directive reads its elements" : "";
  }

  /// Returns true if nothing under E may be redirected to the window.
  static bool addMention(const Expr &E, size_t Rank, CachedWindow &Window) {
    if (E.Kind == ExprKind::AddressOf)
      return true;
    const Expr *Base = &E;
    for (; Rank > 0 && Base->Kind == ExprKind::Subscript; --Rank)
      Base = Base->Operands[0];
    if (Rank == 0 && Base->Var == Window.Array.Var)
      Window.Mentions.push_back(Base->Range);
    return false;
  }

  /// A block's window reaches from its first thread's start to its last thread's end.
  std::string measure(const ClauseUse &Use, const Operand &Item, CachedWindow &Window) {
    static constexpr std::array Order{axis::GridX, axis::GridY, axis::GridZ};
    for (const Subscript &Each : Item.Subscripts) {
      std::int64_t Length = 1;
      if (Each.IsSection)
        Length = Each.Length.empty() ? 0 : Use.at(Each.Length).Value.value_or(0);
      if (Length < 1)
        return "its lengths are not constants";
      const VariableSet Named =
          Each.Start.empty() ? VariableSet() : effectsOf(Use.at(Each.Start)).Mentioned;
      for (const Variable *V : Named)
        if (!V->IsDeviceConstant && !isDeclaredIn(*V, Root.Range) &&
            !effectsOf(Root).Mentioned.contains(V))
          return "the kernel has no other use for " + quoted(*V) + ", and so is not given it";
      for (const auto &[Loop, Spread] : Plan.Loops)
        if (K.Launch.IsNest && Named.contains(Spread.Classes.front().Header.Index))
          Length += threadsAlong(llvm::find(Order, Spread.Along) - Order.begin()) - 1;
      Window.Starts.push_back(Each.Start);
      Window.Lengths.push_back(Length);
      Bytes = std::min(Bytes * std::min<std::uint64_t>(Length, CacheLimit), CacheLimit + 1);
    }
    if (Used + Bytes > CacheLimit)
      return "a gang's windows may take " + std::to_string(CacheLimit / 1024) + " KiB in all";
    Used += Bytes;
    return "";
  }

  const LowerContext &C;
  const Stmt &Root;
  const Schedule &Plan;
  Kernel &K;
  /// Of the window at hand, and of those before it.
  std::uint64_t Bytes = 0;
  std::uint64_t Used = 0;
};

} // namespace

void planCaches(const LowerContext &C, const Stmt &Root, const Schedule &Plan,
                llvm::ArrayRef<CacheSite> Sites, Kernel &K) {
  CachePlanner Planner(C, Root, Plan, K);
  for (const CacheSite &Site : Sites)
    Planner.plan(*Site.Directive, Site.Team);
}

void reportUnstaged(const LowerContext &C, const Stmt &Directive, const std::string &Why) {
  forEachOperand(
      clausesOf(Directive), ClauseKind::Cache, [&](const ClauseUse &, const Operand &Item) {
        C.Report.warning(Item.Range.Begin,
                         "'" + C.spell(Item.Range) + "' is not staged in shared memory: " + Why);
      });
}

} // namespace acc2cuda
