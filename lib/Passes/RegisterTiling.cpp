// Gives each thread of a nest several outputs, where their inner loops read the same elements, as
// in a matrix product.
//
// The outputs' inner loops become one, which is legal because the outputs are independent and that
// loop has the same iterations for all. At a ragged edge a thread repeats an output up to the end
// of the inner loop, so nothing before that point may write memory: an element that accumulates
// there is kept in a scalar. No arithmetic is reordered.

#include "ScalarReplacement.h"

namespace acc2cuda {

namespace {

/// Whether the loop reads an element that changes with one index and not with the other.
bool sharesLoads(const Stmt &Loop, const Variable &Along, const Variable &Across) {
  bool Found = false;
  walkExpressions(Loop, [&](const Expr &E) {
    if (E.Kind != ExprKind::Subscript || !E.Ty->isScalar())
      return true;
    const VariableSet Named = effectsOf(E).Mentioned;
    Found = Found || (Named.contains(&Along) && !Named.contains(&Across));
    return false;
  });
  return Found;
}

class Tiler {
public:
  Tiler(Node &Kernel, MadeUp &Made, const PassContext &C)
      : Kernel(Kernel), K(Kernel.get<op::Kernel>()), Made(Made), C(C) {}

  void run() {
    if (!findNest() || !findSharedLoop())
      return;
    std::optional<Replacement> Found =
        replaceElements(Kernel, {Parts.begin(), Shared + 1}, Steps, Made, C.P);
    if (!Found)
      return;
    Replaced = std::move(*Found);
    if (!findCarried() || !canMoveNames())
      return;
    C.Report.remark(Steps.Loop->Range.Begin, "schedule",
                    "in a large nest, each thread runs this loop for 4 x 4 outputs at once, which "
                    "share their loads");
    for (const ReplacedElement &Each : Replaced.Elements)
      C.Report.remark(Each.Mentions.front().Begin, "schedule",
                      "in a large nest, '" + C.P.Source.spell(Each.Mentions.front()) +
                          "' accumulates in a register");
    Node Tiled = Kernel;
    Tiled.get<op::Kernel>().Suffix += "_tiled";
    const HostExpr Condition = reshape(Tiled.get<op::Kernel>().Shape);
    rewrite(Tiled.Children.front());
    addVersion(Kernel, Condition, std::move(Tiled));
  }

private:
  /// The two innermost loops that are spread.
  bool findNest() {
    const auto IsFree = [](const AxisRequest &Request) {
      // A size of one may be all that keeps a wrongly marked loop in order.
      return !Request.Trips.empty() && Request.Blocks.empty() && Request.Threads != 1;
    };
    const std::vector<op::Loop *> Loops = opsOf<op::Loop>(Kernel);
    if (!K.Shape.IsNest || Loops.size() < 2 || contains<op::LastIteration>(Kernel) ||
        !llvm::all_of(K.Shape.Grid, IsFree))
      return false;
    Rows = *Loops[Loops.size() - 2];
    Columns = *Loops.back();
    const auto IsPlain = [](const op::Loop &Each) {
      return Each.How == Distribution::Cyclic && Each.Headers.size() == 1 &&
             Each.Headers[0].Bound != nullptr;
    };
    return IsPlain(Rows) && IsPlain(Columns) &&
           (Rows.Along == axis::GridX || Columns.Along == axis::GridX) &&
           Columns.Headers[0].Loop == &unwrapped(Rows.body()) &&
           isInvariantIn(Columns.Headers[0], nest());
  }

  const Stmt &nest() const { return *Rows.Headers[0].Loop; }

  bool findSharedLoop() {
    const Stmt &Body = Columns.body();
    Parts = Body.Kind == StmtKind::Block ? Body.Children : std::vector{&Body};
    Shared = llvm::find_if(Parts, [](const Stmt *S) { return unwrapped(*S).isLoop(); });
    const auto StaysApart = [](const Stmt *S) {
      const bool DeclaresTypes = S->Kind == StmtKind::Declaration && S->Declarators.empty();
      return jumpOutOf(*S) == nullptr && !DeclaresTypes;
    };
    if (Shared == Parts.end() || (*Shared)->Kind == StmtKind::Block ||
        unwrapped(**Shared).Kind != StmtKind::For || !llvm::all_of(Parts, StaysApart))
      return false;
    const Stmt &Loop = unwrapped(**Shared);
    const std::optional<CountedLoop> Header = countedLoop(Loop);
    const Variable &Row = *Rows.Headers[0].Index;
    const Variable &Column = *Columns.Headers[0].Index;
    Steps = Header.value_or(CountedLoop());
    return Header && isInvariantIn(Steps, nest()) && jumpOutOf(*Loop.Children.front()) == nullptr &&
           sharesLoads(Loop, Row, Column) && sharesLoads(Loop, Column, Row) &&
           !isAddressedIn(Body, Row) && !isAddressedIn(Body, Column);
  }

  bool isLocalScalar(const Variable &V) const {
    return isPlainNumber(*V.Ty) && !V.IsReference && V.TypeIsSpelt && !V.IsDeviceConstant &&
           std::ranges::count(K.Parameters, &V, &Parameter::Var) == 0;
  }

  /// The scalars of which each output needs its own while the shared loop runs.
  bool findCarried() {
    constexpr size_t MostCarried = 3;
    Effects Does = effectsOf(Made.asOneStatement({Parts.begin(), Shared + 1}));
    Does.Written.merge(Does.Declared);
    for (const ReplacedElement &Each : Replaced.Elements) {
      Does.Written.erase(Each.Array);
      Carried.push_back(Each.Scalar);
    }
    for (const Variable *V : Does.Written) {
      const auto HasItInside = [&](const Stmt *S) {
        return S->Kind != StmtKind::Declaration && isDeclaredIn(*V, S->Range);
      };
      if (V != Steps.Index && llvm::none_of(Parts, HasItInside))
        Carried.push_back(V);
    }
    // The outputs have one index between them, and no copies for the loop's private clause.
    VariableSet Transient{Steps.Index};
    for (const Stmt *S = *Shared; S->Pragma != nullptr; S = S->Children.front())
      Transient.merge(variablesIn(clausesOf(*S), ClauseKind::Private));
    return Does.Escaped.empty() && Carried.size() <= MostCarried &&
           llvm::all_of(Carried, [&](const Variable *V) { return isLocalScalar(*V); }) &&
           llvm::none_of(
               Transient,
               [&](const Variable *V) { return isReadAfter(**Shared, *V, Columns.body()); }) &&
           (!declaresIndex() || isLocalScalar(*Steps.Index));
  }

  bool declaresIndex() const { return isDeclaredIn(*Steps.Index, start()); }

  /// The statements before the shared loop.
  TokenRange start() const { return {Parts.front()->Range.Begin, (*Shared)->Range.Begin}; }

  /// Some variables are declared again in other scopes, where they must hide nothing.
  bool canMoveNames() const {
    std::vector<const Variable *> Moved = Carried;
    Moved.insert(Moved.end(), {Rows.Headers[0].Index, Columns.Headers[0].Index});
    if (declaresIndex())
      Moved.push_back(Steps.Index);
    const Effects &Does = effectsOf(nest());
    return llvm::none_of(llvm::concat<const Variable *const>(Does.Mentioned, Does.Declared),
                         [&](const Variable *Other) {
                           return llvm::any_of(Moved, [&](const Variable *V) {
                             return V != Other && V->Name == Other->Name;
                           });
                         });
  }

  /// Returns the condition under which the tiled version runs.
  HostExpr reshape(LaunchShape &Shape) const {
    static constexpr std::array Order{axis::GridX, axis::GridY, axis::GridZ};
    HostExpr Fills(HostOp::FillsDevice, {});
    HostExpr Planes;
    HostExpr Condition;
    for (const auto [Request, Along] : llvm::zip(Shape.Grid, Order)) {
      Condition = host::both(Condition, Request.Condition);
      if (Along == Rows.Along || Along == Columns.Along) {
        Request = {.Trips = host::binary(host::sum(Request.Trips, TileSize - 1), "/", TileSize),
                   .Threads = 16};
        Fills.Operands.push_back(Request.Trips);
      } else {
        Request = {.Trips = Planes = Request.Trips, .Threads = 1};
      }
    }
    if (!Planes.empty())
      Fills.Operands.push_back(Planes);
    Shape.MaxThreads = 256;
    return host::both(host::both(Fills, Condition), Replaced.Condition);
  }

  /// Wraps some statements in a list, with others before and after them. There may be none to wrap.
  static Node wrapped(Op List, TokenRange Range, Nodes Before, const Nodes &After) {
    if (!Range.empty())
      return around(std::move(List), Range, std::move(Before), After);
    llvm::append_range(Before, After);
    return {std::move(List), {}, std::move(Before)};
  }

  void rewrite(Node &Code) const {
    op::ForEachOutput Each;
    for (op::Loop *Loop : llvm::ArrayRef(opsOf<op::Loop>(Code)).take_back(2).vec()) {
      Loop->How = Distribution::Tiled;
      Each.Indices.emplace_back(Loop->Headers[0].Index, Loop->Along == axis::GridX);
    }
    Nodes Before;
    for (const Variable *V : Carried)
      Before.push_back({op::DeclareTile{V}});
    if (declaresIndex())
      Before.push_back({op::Declare{{Steps.Index}}});
    Nodes Loads;
    Nodes Stores;
    for (const ReplacedElement &Element : Replaced.Elements) {
      if (Element.FirstUser == *Shared)
        Loads.push_back({Element.load()});
      Stores.push_back({Element.store()});
    }
    const TokenRange Rest{(*Shared)->Range.End, Parts.back()->Range.End};
    const Node First = wrapped(op::ForEachOutput{Each.Indices, {}, Carried}, start(), {}, Loads);
    const Node Last = wrapped(op::ForEachOutput{Each.Indices, Carried, {}, true}, Rest, Stores, {});
    if (First.Range.empty())
      Before.push_back(First);
    const Nodes After = Last.Range.empty() ? Nodes{Last} : Nodes();

    const TokenRange All{Parts.front()->Range.Begin, Parts.back()->Range.End};
    insert(Code, around(Columns.body().Kind == StmtKind::Block ? Op(op::Sequence{}) : op::Block{},
                        All, Before, After));
    for (const Node &Part : {First, Last})
      if (!Part.Range.empty())
        insert(Code, Part);
    insert(Code, around(op::ForEachOutput{Each.Indices, Carried},
                        Steps.Loop->Children.front()->Range, {}));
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
  op::Loop Rows;
  op::Loop Columns;
  /// The statements of one output, and among them the loop that the outputs share.
  std::vector<const Stmt *> Parts;
  std::vector<const Stmt *>::iterator Shared;
  CountedLoop Steps;
  Replacement Replaced;
  std::vector<const Variable *> Carried;
};

} // namespace

void tileRegisters(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) { Tiler(Kernel, M.Made, C).run(); });
}

} // namespace acc2cuda
