// Where a nest writes along one loop and reads along another, as a transposition does, has a block
// read a square tile along the second and turn it round in shared memory.
//
// The nest's iterations are independent, so an element may be read as early as we like, unless its
// own iteration writes it first. One that an iteration surely writes is no other's concern, and may
// be stored as late as we like.

#include "EarlyLoads.h"
#include "KernelQueries.h"
#include "acc2cuda/Analysis/AliasQuery.h"
#include "acc2cuda/Analysis/Locality.h"
#include "acc2cuda/Analysis/Updates.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

namespace {

/// With a shorter stride, the cache serves.
constexpr double FewestApart = 16;

class Transposer {
public:
  Transposer(Node &Kernel, const PassContext &C)
      : Kernel(Kernel), K(Kernel.get<op::Kernel>()), C(C), Loops(freeNestOf(Kernel)) {}

  void run() {
    constexpr TokenIndex MostTokens = 300;
    if (Loops.size() < 2 || !sequentialLoopsAreOutside() ||
        body().Range.End - body().Range.Begin > MostTokens ||
        asksForTypes(C.P.Source, K.Root->Range))
      return;
    Columns = loopOfStores();
    if (Columns == nullptr)
      return;
    const std::vector<EarlyLoad> All = findEarlyLoads(Kernel, body(), {}, C.P);
    for (const op::Loop *Each : Loops)
      if (Each != Columns && Loads.empty())
        choose(*Each, All);
    // What is left uncoalesced may cost more than it does in the plain kernel.
    const auto IsLeft = [&](const EarlyLoad &Each) {
      return strideOf(loopOf(*Columns), *Each.Element) >= FewestApart &&
             strideOf(loopOf(*Rows), *Each.Element) == 1 &&
             std::ranges::count(Loads, Each.Element, &EarlyLoad::Element) == 0;
    };
    if (!Loads.empty() && llvm::none_of(All, IsLeft))
      rewrite();
  }

private:
  const Stmt &body() const { return Loops.back()->body(); }
  static const Stmt &loopOf(const op::Loop &Each) { return *Each.Headers[0].Loop; }

  bool sequentialLoopsAreOutside() const {
    return llvm::none_of(sequentialLoops(Kernel),
                         [&](const Stmt *S) { return body().Range.contains(S->Range); });
  }

  /// The one along which the first store is contiguous.
  const op::Loop *loopOfStores() const {
    const op::Loop *Found = nullptr;
    walkExpressions(body(), [&](const Expr &E) {
      if (E.Kind == ExprKind::Assign && E.Operands[0]->Kind != ExprKind::Variable)
        for (const op::Loop *Each : Loops)
          if (Found == nullptr && strideOf(loopOf(*Each), *E.Operands[0]) == 1)
            Found = Each;
      return Found == nullptr;
    });
    return Found;
  }

  /// If the body surely writes the element too, and touches nothing else of its array.
  bool takeWithStores(EarlyLoad Load) {
    const Expr &Element = *Load.Element;
    const auto Stores = [&](const Stmt *S) {
      return S->Kind == StmtKind::Expression &&
             (S->Value->Kind == ExprKind::Assign || S->Value->Kind == ExprKind::Increment) &&
             isSameExpression(*S->Value->Operands[0], Element);
    };
    const auto ReadsMemory = [](const auto &Each) {
      return effectsOf(*Each.second).ReadsIndirectly;
    };
    if (!Load.hasPlainAddress() || jumpOutOf(body()) != nullptr || llvm::none_of(Parts, Stores) ||
        holderOf(Element) != Load.Array || parameterFor(K, *Load.Array) == nullptr ||
        contains<op::Atomic>(Kernel) || llvm::any_of(Load.Definitions, ReadsMemory) ||
        llvm::any_of(Load.Needs,
                     [&](const Variable *V) { return V != Load.Array && !isPlainNumber(*V->Ty); }))
      return false;
    // Before the first mention that findEarlyLoads has, a scalar in it may have another value.
    const TokenIndex First =
        Load.Definitions.empty() ? 0 : Load.Definitions.back().second->Range.End;
    Load.Mentions.clear();
    walkExpressions(body(), [&](const Expr &E) {
      if (isSameExpression(E, Element) && !isEdited(C.P, E.Range) && E.Range.Begin >= First)
        Load.Mentions.push_back(E.Range);
      return E.Kind != ExprKind::AddressOf;
    });
    LaunchContext Known = K.Known;
    Known.MayAskDevice = false;
    const AliasResult Others =
        mayConflictWithOthers(*K.Root, *Load.Array, Known, Granularity::Bytes);
    if (Load.Mentions.size() != countMentions(*K.Root, *Load.Array) ||
        Others.Kind == AliasResult::Maybe)
      return false;
    Condition = host::both(Condition, conjunction(Others.Conditions));
    Stored.push_back(Load.Element);
    Loads.push_back(std::move(Load));
    return true;
  }

  void choose(const op::Loop &Candidate, const std::vector<EarlyLoad> &All) {
    constexpr size_t MostLoads = 2;
    Rows = &Candidate;
    const auto First =
        llvm::find_if(Loops, [&](const op::Loop *Each) { return Each == Rows || Each == Columns; });
    const Variable &Row = *Rows->Headers[0].Index;
    const Variable &Column = *Columns->Headers[0].Index;
    if (!isRectangular(llvm::ArrayRef(Loops).drop_front(First - Loops.begin())) ||
        Row.Name == Column.Name || !mayReach(*Rows, 32) || !mayReach(*Columns, 32) ||
        isAddressedIn(body(), Row) || isAddressedIn(body(), Column) ||
        llvm::any_of(effectsOf(body()).Declared, [&](const Variable *V) {
          return V->Name == Row.Name || V->Name == Column.Name;
        }))
      return;
    Parts = statementsIn(body());
    for (const EarlyLoad &Each : All) {
      // They take turns in one tile of shared memory.
      const bool Fits = Loads.empty() || (Loads.size() < MostLoads &&
                                          Loads[0].Element->Ty->Size == Each.Element->Ty->Size);
      if (!Fits || strideOf(loopOf(*Rows), *Each.Element) != 1 ||
          strideOf(loopOf(*Columns), *Each.Element) < FewestApart ||
          !Each.needsOnly({&Row, &Column}, body()))
        continue;
      if (takeWithStores(Each))
        continue;
      if (const std::optional<HostExpr> IsSafe = isReadFirst(K, Each, body())) {
        Condition = host::both(Condition, *IsSafe);
        Loads.push_back(Each);
      }
    }
  }

  void rewrite() {
    Node Tiled = Kernel;
    Tiled.get<op::Kernel>().Suffix += "_tiled";
    const TileLayout Layout{TileLayout::Warp};
    const HostExpr Pays = makeTiles(Tiled, loopOf(*Rows), loopOf(*Columns), Layout);
    const std::vector Indices{Rows->Headers[0].Index, Columns->Headers[0].Index};
    Nodes Before;
    Nodes After;
    Node &Code = Tiled.Children.front();
    for (const EarlyLoad &Each : Loads) {
      Before.push_back({op::LoadTransposed{Each.function("_turned", Indices)}});
      if (llvm::is_contained(Stored, Each.Element))
        After.push_back({op::StoreTransposed{Each.function("_turned", Indices)}});
      for (const TokenRange Mention : Each.Mentions)
        insert(Code, {op::Rename{.Name = Each.Stem + "_turned", .IsPerOutput = true}, Mention});
      C.Report.remark(Each.Element->Range.Begin, "schedule",
                      "in a large nest, '" + C.P.Source.spell(Each.Element->Range) +
                          "' is transposed in shared memory");
    }
    Node Start = atStartOf(body(), Before);
    llvm::append_range(Start.Children, After);
    insert(Code, Start);
    insert(Code,
           around(op::ForEachOutput{Indices, Layout.outputs(), {}, {}, true}, Start.Range, {}));
    addVersion(Kernel, host::both(Pays, Condition), std::move(Tiled));
  }

  Node &Kernel;
  const op::Kernel &K;
  const PassContext &C;
  const std::vector<op::Loop *> Loops;
  const op::Loop *Rows = nullptr;
  const op::Loop *Columns = nullptr;
  std::vector<const Stmt *> Parts;
  std::vector<EarlyLoad> Loads;
  /// Those of them that are written back.
  std::vector<const Expr *> Stored;
  HostExpr Condition;
};

} // namespace

void tileTransposes(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) { Transposer(Kernel, C).run(); });
}

} // namespace acc2cuda
