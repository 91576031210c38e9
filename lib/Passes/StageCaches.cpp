// Stages the windows of cache directives in shared memory, or says why it cannot.

#include "Pass.h"

namespace acc2cuda {
namespace {

/// See SharedForPrivates.
constexpr std::uint64_t CacheLimit = 14ULL * 1024;

/// The statements to which a cache directive applies.
std::vector<const Stmt *> scopeOf(const Stmt &Directive) {
  if (!Directive.Children.empty())
    return Directive.Children;
  const std::vector<const Stmt *> &Siblings = Directive.Parent->Children;
  return {llvm::find(Siblings, &Directive) + 1, Siblings.end()};
}

void reportUnstaged(const PassContext &C, const Operand &Item, const std::string &Why) {
  C.Report.warning(Item.Range.Begin,
                   "'" + C.P.Source.spell(Item.Range) + "' is not staged in shared memory: " + Why);
}

class CacheStager {
public:
  CacheStager(const PassContext &C, Node &Kernel)
      : C(C), Body(Kernel.Children.front()), K(Kernel.get<op::Kernel>()), Root(*K.Root),
        Loops(opsOf<op::Loop>(Body)) {}

  void run() {
    op::Cache *Last = nullptr;
    for (op::Cache *Each : opsOf<op::Cache>(Body)) {
      stage(*Each);
      Last = Each->Windows.empty() ? Last : Each;
    }
    if (Last != nullptr && K.Shape.IsNest) {
      for (op::Loop *Each : Loops) {
        Each->How = Distribution::Lockstep;
        Last->SkipsIdle.push_back(Each->Headers.front().Index);
      }
      for (const auto [Index, Request] : llvm::enumerate(K.Shape.Grid))
        Request.Threads = threadsAlong(Index);
    }
    for (const Node &Each : Renames)
      insert(Body, Each);
  }

private:
  void stage(op::Cache &Cache) {
    forEachOperand(
        clausesOf(*Cache.Directive), ClauseKind::Cache,
        [&](const ClauseUse &Use, const Operand &Item) {
          CachedWindow Window{.Array = {Use.variableOf(Item)}};
          Mentions.clear();
          std::string Why = whyNotHere(*Cache.Directive, Cache.Team);
          if (Why.empty())
            Why = whyNotArray(*Cache.Directive, Item, Window);
          if (Why.empty())
            Why = measure(Use, Item, Window);
          if (!Why.empty()) {
            reportUnstaged(C, Item, Why);
            return;
          }
          C.Report.remark(Item.Range.Begin, "cache",
                          "'" + C.P.Source.spell(Item.Range) + "' is staged in shared memory");
          Window.Name =
              Window.Array.Var->Name + "_cached" + (++Count > 1 ? std::to_string(Count) : "");
          for (const TokenRange Mention : Mentions)
            Renames.push_back({op::Rename{Window.Name}, Mention});
          Cache.Windows.push_back(std::move(Window));
        });
  }

  std::int64_t threadsAlong(size_t Index) const {
    if (const std::int64_t Asked = K.Shape.Grid[Index].Threads.number().value_or(0); Asked > 0)
      return std::min<std::int64_t>(Asked, 1024);
    static constexpr std::array<std::int64_t, 3> OfSeveral{32, 8, 1};
    return K.Shape.Grid.size() == 1 ? 256 : OfSeveral.at(Index);
  }

  /// Whether every thread of a block can be brought to a directive in a nest's innermost body.
  bool opensNestBody(const Stmt &Directive) const {
    const Stmt *Inner = &unwrapped(Root);
    const Stmt *Innermost = nullptr;
    for (const op::Loop *Each : Loops) {
      const CountedLoop &Header = Each->Headers.front();
      if (Header.Loop != Inner || Each->Headers.size() != 1 || !isInvariantIn(Header, Root))
        return false;
      Innermost = &Each->body();
      Inner = &unwrapped(*Innermost);
    }
    // An idle thread repeats the last iteration's start, and would pass for the one that ran it.
    if (contains<op::LoadResult, op::LastIteration>(Body))
      return false;
    const auto IsEarly = [](const Stmt *S) {
      const Effects Does = effectsOf(*S);
      return (isDirective(*S, DirectiveKind::Cache) && S->Children.empty()) ||
             (S->Kind == StmtKind::Declaration && !Does.WritesIndirectly && !Does.CallsUnknown &&
              Does.Written.empty());
    };
    return Innermost == &Directive ||
           (Directive.Parent == Innermost &&
            std::all_of(Innermost->Children.begin(), llvm::find(Innermost->Children, &Directive),
                        IsEarly));
  }

  std::string whyNotHere(const Stmt &Directive, Axes Team) const {
    if (K.Shape.IsNest ? opensNestBody(Directive) : Team == axis::Block)
      return "";
    return "not all threads of a gang reach the directive together; put it first in the innermost "
           "loop of a tight parallel nest, or in a gang loop outside its vector loops";
  }

  std::string whyNotArray(const Stmt &Directive, const Operand &Item, CachedWindow &Window) {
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
    const AliasResult Found = mayConflictWithOthers(Root, *V, K.Known);
    if (Found.Kind == AliasResult::Maybe)
      return "the kernel writes through a pointer that may lead to it";
    Window.Array.Condition = conjunction(Found.Conditions);
    for (const Stmt *S : scopeOf(Directive))
      walkExpressions(
          *S, [&](const Expr &E) { return !addMention(E, Item.Subscripts.size(), Window); });
    Bytes = Element->Size;
    return Mentions.empty() ? "nothing after the directive reads its elements" : "";
  }

  /// Returns true if nothing under E may be redirected to the window.
  bool addMention(const Expr &E, size_t Rank, const CachedWindow &Window) {
    if (E.Kind == ExprKind::AddressOf)
      return true;
    const Expr *Base = &E;
    for (; Rank > 0 && Base->Kind == ExprKind::Subscript; --Rank)
      Base = Base->Operands[0];
    if (Rank == 0 && Base->Var == Window.Array.Var)
      Mentions.push_back(Base->Range);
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
      for (const op::Loop *Loop : Loops)
        if (K.Shape.IsNest && Named.contains(Loop->Headers.front().Index))
          Length += threadsAlong(llvm::find(Order, Loop->Along) - Order.begin()) - 1;
      Window.Starts.push_back(Each.Start);
      Window.Lengths.push_back(Length);
      Bytes = std::min(Bytes * std::min<std::uint64_t>(Length, CacheLimit), CacheLimit + 1);
    }
    if (Used + Bytes > CacheLimit)
      return "a gang's windows may take " + std::to_string(CacheLimit / 1024) + " KiB in all";
    Used += Bytes;
    return "";
  }

  const PassContext &C;
  Node &Body;
  op::Kernel &K;
  const Stmt &Root;
  const std::vector<op::Loop *> Loops;
  Nodes Renames;
  unsigned Count = 0;
  /// Where the array at hand is named with all its subscripts.
  std::vector<TokenRange> Mentions;
  /// Of the window at hand, and of those before it.
  std::uint64_t Bytes = 0;
  std::uint64_t Used = 0;
};

} // namespace

void stageCaches(Module &M, const PassContext &C) {
  // Staging reads elements that the user's code may never read.
  if (!C.Options.Checks)
    forEachKernel(M, [&](Node &Kernel) { CacheStager(C, Kernel).run(); });
  const auto ReportIn = [&](const Node &Code, const char *Why) {
    walk(Code, [&](const Node &N) {
      if (const auto *Cache = N.getIf<op::Cache>())
        forEachOperand(
            clausesOf(*Cache->Directive), ClauseKind::Cache,
            [&](const ClauseUse &, const Operand &Item) { reportUnstaged(C, Item, Why); });
      return !N.is<op::Launch>();
    });
  };
  for (const FunctionTree &F : M.Functions) {
    ReportIn(F.Host, "the directive stands outside the parallel loops");
    if (F.Routine)
      ReportIn(*F.Routine, "a routine does not know the bounds of its arrays");
  }
}

} // namespace acc2cuda
