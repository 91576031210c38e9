// Gives each thread of a nest several outputs, where their inner loops read the same elements, as
// in a matrix product or a FIR filter.
//
// The outputs' inner loops become one, which is legal because the outputs are independent and that
// loop has the same iterations for all. At a ragged edge a thread repeats an output up to the end
// of the inner loop, so nothing before that point may write memory: an element that accumulates
// there is kept in a scalar. Panels.h and Windows.h say when the loop's operands go through shared
// memory.

#include "KernelQueries.h"
#include "Panels.h"
#include "ScalarReplacement.h"
#include "Windows.h"

namespace acc2cuda {

namespace {

class Tiler {
public:
  Tiler(Node &Kernel, MadeUp &Made, const PassContext &C)
      : Kernel(Kernel), K(Kernel.get<op::Kernel>()), Made(Made), C(C) {}

  /// Tiles the two innermost loops that are spread, if their outputs share loads.
  bool makeSquares() {
    if (!findNest(2) || !prepare())
      return false;
    const std::optional<Panels> Staged =
        Steps.Loop == &unwrapped(**Shared)
            ? findPanels(Kernel, Rows.Headers[0], Columns.Headers[0], Steps,
                         std::vector(Parts.begin(), Shared), C.P)
            : std::nullopt;
    if (!Staged && !sharesLoads())
      return false;

    const Variable *Sum = Staged ? matrixSum(*Staged) : nullptr;
    if (Sum != nullptr)
      report("this product runs on the matrix units, in tiles in shared memory");
    else
      report("each thread runs this loop for a tile of outputs, which share their loads" +
             std::string(Staged ? " through shared memory" : ""));
    std::vector<std::pair<HostExpr, Node>> Versions{tile(4, Staged, Sum)};
    // A thread then has 64 outputs, and the registers for little else.
    if (Staged && Staged->Operands.size() == 2 && accumulators().size() == 1 && isBrief())
      Versions.push_back(tile(8, Staged, Sum));
    for (auto &[Condition, Tiled] : Versions)
      addVersion(Kernel, std::move(Condition), std::move(Tiled));
    return true;
  }

  /// Tiles the innermost, if a window slides along it.
  void makeLines() {
    if (!findNest(1) || Inner.Along != axis::GridX || !mayReach(Inner, 512) || !prepare() ||
        Steps.Loop != &unwrapped(**Shared) || !isBrief())
      return;
    const std::optional<Windows> Staged =
        findWindows(Kernel, Inner.Headers[0], Steps, std::vector(Parts.begin(), Shared), C.P);
    if (!Staged)
      return;
    report("this loop's window slides through shared memory, for a run of outputs in each thread");
    std::vector<const Variable *> Used = Carried;
    std::erase_if(Used, [&](const Variable *V) {
      return !effectsOf(**Shared).Mentioned.contains(V) && !isElement(V);
    });
    Node Tiled = Kernel;
    Tiled.get<op::Kernel>().Suffix += "_sliding";
    const HostExpr Condition = Staged->makeLines(Tiled);
    Node &Code = Tiled.Children.front();
    rewrite(Code, TileLayout::LineRun, Staged->declarations(), [&](op::ForEachOutput Each) {
      Staged->insertLoop(Code, Used);
      Each.Bound = Used;
      Each.IsInRuns = true;
      insert(Code, around(std::move(Each), Steps.Loop->Children.front()->Range, {}));
    });
    addVersion(Kernel, host::both(Condition, Replaced.Condition), std::move(Tiled));
  }

private:
  /// The innermost loop that is spread, or the two innermost.
  bool findNest(size_t Count) {
    const std::vector<op::Loop *> Loops = freeNestOf(Kernel);
    if (Loops.size() < Count || !isRectangular(llvm::ArrayRef(Loops).take_back(Count)))
      return false;
    Outer = *Loops[Loops.size() - Count];
    Inner = *Loops.back();
    for (const op::Loop *Each : llvm::ArrayRef(Loops).take_back(Count))
      Indices.push_back(Each->Headers[0].Index);
    std::tie(Rows, Columns) =
        Outer.Along < Inner.Along ? std::tie(Inner, Outer) : std::tie(Outer, Inner);
    return mayReach(Rows, 32) && mayReach(Columns, 32) && !asksForTypes(C.P.Source, nest().Range);
  }

  /// Whether the outputs can share a loop.
  bool prepare() {
    if (!findSharedLoop())
      return false;
    std::optional<Replacement> Found = replaceElements(
        Kernel, {Parts.begin(), Shared + 1}, *countedLoop(unwrapped(**Shared)), Made, C.P);
    if (Found)
      Replaced = std::move(*Found);
    return Found && findCarried() && canMoveNames();
  }

  const Stmt &nest() const { return *Outer.Headers[0].Loop; }

  bool findSharedLoop() {
    const Stmt &Body = Inner.body();
    Parts = statementsIn(Body);
    Shared = llvm::find_if(Parts, [](const Stmt *S) { return unwrapped(*S).isLoop(); });
    const auto StaysApart = [](const Stmt *S) {
      const bool DeclaresTypes = S->Kind == StmtKind::Declaration && S->Declarators.empty();
      return jumpOutOf(*S) == nullptr && !DeclaresTypes;
    };
    if (Shared == Parts.end() || (*Shared)->Kind == StmtKind::Block ||
        unwrapped(**Shared).Kind != StmtKind::For || !llvm::all_of(Parts, StaysApart))
      return false;
    // All of a tight nest of such loops is shared.
    for (const Stmt *Loop = &unwrapped(**Shared); Loop->Kind == StmtKind::For;
         Loop = &unwrapped(*Loop->Children.front())) {
      const std::optional<CountedLoop> Header = countedLoop(*Loop);
      if (!Header || !isInvariantIn(*Header, nest()) ||
          jumpOutOf(*Loop->Children.front()) != nullptr)
        break;
      Steps = *Header;
      StepIndices.push_back(Steps.Index);
      HasConstantTrips = HasConstantTrips && constantTrips(Steps);
    }
    return !StepIndices.empty() && !isAddressedIn(Body, *Rows.Headers[0].Index) &&
           !isAddressedIn(Body, *Columns.Headers[0].Index);
  }

  /// Whether the loop reads an element that changes with its own index, and with these.
  bool hasLoad(bool AlongRows, bool AlongColumns) const {
    bool Found = false;
    walkExpressions(*Steps.Loop, [&](const Expr &E) {
      if (E.Kind != ExprKind::Subscript || !E.Ty->isScalar())
        return true;
      const VariableSet Named = effectsOf(E).Mentioned;
      Found = Found || (Named.contains(Rows.Headers[0].Index) == AlongRows &&
                        Named.contains(Columns.Headers[0].Index) == AlongColumns &&
                        Named.contains(Steps.Index));
      return false;
    });
    return Found;
  }

  /// As in a product, or in a window whose size is known only at run time.
  bool sharesLoads() const {
    return (hasLoad(true, false) && hasLoad(false, true)) ||
           (StepIndices.size() > 1 && !HasConstantTrips && hasLoad(false, false) && isBrief());
  }

  bool isBrief() const {
    constexpr TokenIndex MostTokens = 100;
    const TokenRange Text = Steps.Loop->Children.front()->Range;
    return Text.End - Text.Begin <= MostTokens;
  }

  /// The scalar, if the loop only adds products to it that the matrix units can.
  const Variable *matrixSum(const Panels &Staged) const {
    const Expr *Sum = llvm::is_contained(K.Unordered, Steps.Loop) ? Staged.Sum : nullptr;
    return Sum != nullptr && llvm::is_contained(Carried, Sum->Var) ? Sum->Var : nullptr;
  }

  void report(const std::string &OfLoop) const {
    const auto Remark = [&](TokenIndex At, const std::string &Text) {
      C.Report.remark(At, "schedule", "in a large nest, " + Text);
    };
    Remark(Steps.Loop->Range.Begin, OfLoop);
    for (const ReplacedElement &Each : Replaced.Elements)
      Remark(Each.Mentions.front().Begin,
             "'" + C.P.Source.spell(Each.Mentions.front()) + "' accumulates in a register");
  }

  bool isElement(const Variable *V) const {
    return std::ranges::count(Replaced.Elements, V, &ReplacedElement::Scalar) != 0;
  }

  bool isLocalScalar(const Variable &V) const {
    return (isPlainNumber(*V.Ty) || V.Ty->Kind == TypeKind::Pointer) && !V.IsReference &&
           V.TypeIsSpelt && !V.IsDeviceConstant &&
           std::ranges::count(K.Parameters, &V, &Parameter::Var) == 0;
  }

  /// The scalars of which each output needs its own while the shared loop runs.
  bool findCarried() {
    constexpr size_t MostAccumulators = 3;
    constexpr size_t MostCarried = 8;
    Effects Does = effectsOf(Made.asOneStatement({Parts.begin(), Shared + 1}));
    Does.Written.merge(Does.Declared);
    for (const ReplacedElement &Each : Replaced.Elements) {
      Does.Written.erase(Each.Array);
      Carried.push_back(Each.Scalar);
    }
    // The outputs have one index between them, and no copies for the loop's private clause.
    VariableSet Transient(StepIndices.begin(), StepIndices.end());
    for (const Stmt *S = Steps.Loop; S != (*Shared)->Parent; S = S->Parent)
      if (S->Pragma != nullptr)
        Transient.merge(variablesIn(clausesOf(*S), ClauseKind::Private));
    for (const Variable *V : Does.Written) {
      const auto HasItInside = [&](const Stmt *S) {
        return S->Kind != StmtKind::Declaration && isDeclaredIn(*V, S->Range);
      };
      if (!Transient.contains(V) && llvm::none_of(Parts, HasItInside))
        Carried.push_back(V);
    }
    // The outputs take turns with a private scalar, so none may keep anything in it for a later
    // step.
    const auto IsKept = [&](const Variable *V) {
      return !llvm::is_contained(StepIndices, V) &&
             (!V->Ty->isScalar() || readsIncomingValue(*Steps.Loop->Children.front(), *V));
    };
    return llvm::none_of(Transient, IsKept) && Does.Escaped.empty() &&
           Carried.size() <= MostCarried && accumulators().size() <= MostAccumulators &&
           llvm::all_of(Carried, [&](const Variable *V) { return isLocalScalar(*V); }) &&
           llvm::none_of(
               Transient,
               [&](const Variable *V) { return isReadAfter(**Shared, *V, Inner.body()); }) &&
           llvm::all_of(earlyIndices(), [&](const Variable *V) { return isLocalScalar(*V); });
  }

  /// Those of them that take a register for each output. The others mostly agree along a row or a
  /// column, and the compiler sees it.
  std::vector<const Variable *> accumulators() const {
    std::vector<const Variable *> Found = Carried;
    const Effects &Does = effectsOf(**Shared);
    std::erase_if(Found, [&](const Variable *V) {
      return !isElement(V) &&
             (!Does.Written.contains(V) || !readsIncomingValue(*Steps.Loop->Children.front(), *V));
    });
    return Found;
  }

  /// The shared loops' indices that are declared before those loops.
  std::vector<const Variable *> earlyIndices() const {
    std::vector<const Variable *> Early = StepIndices;
    std::erase_if(Early, [&](const Variable *V) { return !isDeclaredIn(*V, start()); });
    return Early;
  }

  /// The statements before the shared loop.
  TokenRange start() const { return {Parts.front()->Range.Begin, (*Shared)->Range.Begin}; }

  /// Some variables are declared again in other scopes, where they must hide nothing.
  bool canMoveNames() const {
    std::vector<const Variable *> Moved = Carried;
    llvm::append_range(Moved, Indices);
    llvm::append_range(Moved, earlyIndices());
    const Effects &Does = effectsOf(nest());
    return llvm::none_of(llvm::concat<const Variable *const>(Does.Mentioned, Does.Declared),
                         [&](const Variable *Other) {
                           return llvm::any_of(Moved, [&](const Variable *V) {
                             return V != Other && V->Name == Other->Name;
                           });
                         });
  }

  /// A version with Size x Size outputs for each thread, and the condition under which it runs.
  std::pair<HostExpr, Node> tile(unsigned Size, const std::optional<Panels> &Staged,
                                 const Variable *Sum) const {
    Node Tiled = Kernel;
    const TileLayout Layout{Sum != nullptr ? TileLayout::Matrix : TileLayout::Square, Size,
                            Staged && Sum == nullptr ? Staged->widest() : nullptr};
    const HostExpr Condition = makeTiles(Tiled, *Rows.Headers[0].Loop, *Columns.Headers[0].Loop,
                                         Layout, Staged ? Staged->bytes(Layout) : HostExpr());
    auto &Version = Tiled.get<op::Kernel>();
    Version.Suffix += Size == 4 ? "_tiled" : "_large_tiles";
    if (Staged)
      Version.Shape.MinBlocks =
          Size == 8 && accumulators().front()->Ty->Size + Staged->widest()->Size > 8 ? 1 : 2;
    Node &Code = Tiled.Children.front();
    rewrite(Code, Layout.outputs(), Staged ? Staged->declarations() : Nodes(),
            [&](op::ForEachOutput Each) {
              if (Staged)
                Staged->insertLoop(Code, Sum);
              if (Sum == nullptr)
                insert(Code, around(std::move(Each), Steps.Loop->Children.front()->Range, {}));
            });
    return {host::both(Condition, Replaced.Condition), std::move(Tiled)};
  }

  /// Wraps some statements in a list, with others before and after them. There may be none to wrap.
  static Node wrapped(Op List, TokenRange Range, Nodes Before, const Nodes &After) {
    if (!Range.empty())
      return around(std::move(List), Range, std::move(Before), After);
    llvm::append_range(Before, After);
    return {std::move(List), {}, std::move(Before)};
  }

  /// InsertSteps deals with the shared loop, and is given the op for its body.
  void rewrite(Node &Code, unsigned Count, const Nodes &Operands,
               llvm::function_ref<void(op::ForEachOutput)> InsertSteps) const {
    Nodes Before;
    for (const Variable *V : Carried)
      Before.push_back({op::DeclareTile{V, Count}});
    for (const Variable *V : earlyIndices())
      Before.push_back({op::Declare{{V}}});
    llvm::append_range(Before, Operands);
    Nodes Loads;
    Nodes Stores;
    for (const ReplacedElement &Element : Replaced.Elements) {
      if (Element.FirstUser == *Shared)
        Loads.push_back({Element.load()});
      Stores.push_back({Element.store()});
    }
    const TokenRange Rest{(*Shared)->Range.End, Parts.back()->Range.End};
    const Node First = wrapped(op::ForEachOutput{Indices, Count, {}, Carried}, start(), {}, Loads);
    const Node Last =
        wrapped(op::ForEachOutput{Indices, Count, Carried, {}, true}, Rest, Stores, {});
    if (First.Range.empty())
      Before.push_back(First);
    const Nodes After = Last.Range.empty() ? Nodes{Last} : Nodes();

    const TokenRange All{Parts.front()->Range.Begin, Parts.back()->Range.End};
    insert(Code, around(Inner.body().Kind == StmtKind::Block ? Op(op::Sequence{}) : op::Block{},
                        All, Before, After));
    for (const Node &Part : {First, Last})
      if (!Part.Range.empty())
        insert(Code, Part);
    InsertSteps({Indices, Count, Carried});
    for (const ReplacedElement &Element : Replaced.Elements) {
      if (Element.FirstUser != *Shared)
        insert(Code, around(op::Sequence{}, Element.FirstUser->Range, {{Element.load()}}));
      for (const TokenRange Mention : Element.Mentions)
        insert(Code, {op::Rename{Element.Scalar->Name, false}, Mention});
    }
  }

  Node &Kernel;
  const op::Kernel &K;
  MadeUp &Made;
  const PassContext &C;
  /// For a line, these are one loop.
  op::Loop Outer;
  op::Loop Inner;
  std::vector<const Variable *> Indices;
  /// The same two, of which Columns has the closer neighbours.
  op::Loop Rows;
  op::Loop Columns;
  /// The statements of one output, and among them the loop that the outputs share.
  std::vector<const Stmt *> Parts;
  std::vector<const Stmt *>::iterator Shared;
  /// The innermost of the shared loops, and the indices of all.
  CountedLoop Steps;
  std::vector<const Variable *> StepIndices;
  bool HasConstantTrips = true;
  Replacement Replaced;
  std::vector<const Variable *> Carried;
};

} // namespace

void tileRegisters(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) {
    if (!Tiler(Kernel, M.Made, C).makeSquares())
      Tiler(Kernel, M.Made, C).makeLines();
  });
}

} // namespace acc2cuda
