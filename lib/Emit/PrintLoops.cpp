// Prints the loops of device code, and the values that they leave.

#include "Printer.h"

namespace acc2cuda {

TokenRange headerTokens(const Emitter &E, const Stmt &Loop) {
  return {Loop.Range.Begin, E.P.Source.skip(Loop.Range.Begin + 1)};
}

std::string rangeOf(const Printer &W, const CountedLoop &Loop, const Node &N,
                    const std::string &Dealer) {
  const auto Text = [&](const Expr *Part) { return W.text(N, Part->Range); };
  const auto Dealt = [&](const std::string &Range) {
    return Dealer.empty() ? Range : Dealer + "(" + Range + ")";
  };
  if (Loop.Bound == nullptr)
    return Dealt(W.E.library("elements") + "(" + Text(Loop.Loop->Value) + ")");
  static constexpr std::array Makers{"below", "up_to", "above", "down_to", "until"};
  const Variable &Index = *Loop.Index;
  std::string Arguments =
      (Loop.First != nullptr ? Text(Loop.First) : Index.Name) + ", " + Text(Loop.Bound);
  const bool GoesDown = Loop.Test == Comparison::Greater || Loop.Test == Comparison::GreaterEqual;
  const bool IsNegated = Loop.Subtracts != GoesDown;
  if (Loop.Step != nullptr)
    Arguments += IsNegated ? ", -(acc2cuda_int)(" + Text(Loop.Step) + ")" : ", " + Text(Loop.Step);
  else if (IsNegated)
    Arguments += ", -1";
  const std::string Type = Index.OnDevice.declare("");
  const bool StartsFromInt =
      Loop.First != nullptr && host::written(W.E.P.Source, Loop.First->Range).number();
  const bool IsDeduced = (Type == "int" && StartsFromInt) ||
                         (!Index.TypeIsSpelt && isDeclaredIn(Index, Loop.Loop->Range));
  const std::string Call = (IsDeduced ? "" : "<" + Type + ">") + "(" + Arguments + ")";
  if (!Dealer.empty() && Loop.Test == Comparison::Less && Loop.Step == nullptr && !IsNegated)
    return Dealer + Call;
  return Dealt(W.E.library(Makers.at(static_cast<size_t>(Loop.Test))) + Call);
}

std::string declarationOf(const Variable &V) {
  return V.TypeIsSpelt ? V.OnDevice.declare(V.Name) : "auto " + V.Name;
}

static std::string layoutOf(const Emitter &E, const op::Loop &Op) {
  static constexpr std::array Kinds{"", "Matrix", "Warp"};
  const auto &[Kind, Size, Element] = Op.Tile;
  if (Kind == TileLayout::Line)
    return E.library("Line");
  std::string Name =
      E.library(Kinds.at(Kind) + std::string(Op.Along == axis::Gang ? "Columns" : "Rows"));
  if (Kind == TileLayout::Warp)
    return Name;
  return Name + "<" + std::to_string(Size) +
         (Element != nullptr ? ", " + spellArithmetic(*Element) : "") + ">";
}

static llvm::ArrayRef<CountedLoop> spreadHeaders(const op::Loop &Op) {
  return llvm::ArrayRef(Op.Headers).drop_front(Op.KeepsFirst ? 1 : 0);
}

/// What a loop's index runs over.
static std::string shareOf(const Printer &W, const op::Loop &Op, const Node &N) {
  const Emitter &E = W.E;
  static const std::map<Axes, const char *> Shorthands{
      {axis::GridX, "grid_x"},   {axis::GridY, "grid_y"},       {axis::GridZ, "grid_z"},
      {axis::Gang, "gang_loop"}, {axis::Worker, "worker_loop"}, {axis::Vector, "vector_loop"}};
  if (Op.How == Distribution::Cyclic && !Op.IsCovered && Op.Headers.size() == 1 &&
      Shorthands.contains(Op.Along))
    return rangeOf(W, Op.Headers.front(), N, E.library(Shorthands.at(Op.Along)));

  Lines Ranges;
  for (const CountedLoop &Each : spreadHeaders(Op))
    Ranges.push_back(rangeOf(W, Each, N));
  std::string Iterations = Ranges.size() > 1 ? call(E.library("collapse"), Ranges) : Ranges.front();
  if (Op.How == Distribution::Strips)
    Iterations = E.library("strips") + "<" + std::to_string(Op.StripSize) + ">(" + Iterations + ")";
  if (Op.IsCovered && Op.Along == axis::GridX)
    return E.library("one_each_aligned") + "(" + Iterations + ")";
  if (Op.KeepsFirst || Op.IsCovered)
    return E.onAxes("one_each", Op.Along) + "(" + Iterations + ")";
  switch (Op.How) {
  case Distribution::Tiled:
    return E.onAxes("tiles", Op.Along, layoutOf(E, Op)) + "(" + Iterations + ")";
  case Distribution::Lockstep:
    return E.onAxes("lockstep", Op.Along) + "(" + Iterations + ")";
  case Distribution::Outputs:
    return E.name("segments") + ".outputs(" + Iterations + ")";
  case Distribution::Terms:
    return E.name("segments") + ".terms(" + Iterations + ")";
  default:
    const std::string Chunk =
        Op.How == Distribution::Blocked ? E.library("Evenly{}") : W.text(N, Op.Chunk);
    return E.onAxes("spread", Op.Along) + "(" + Iterations + (Chunk.empty() ? "" : ", " + Chunk) +
           ")";
  }
}

static std::string indexDeclaration(const Printer &W, const CountedLoop &Loop, const Node &N) {
  if (Loop.Bound == nullptr)
    return W.text(N, {Loop.Loop->Range.Begin + 2, Loop.Loop->Value->Range.Begin - 1});
  return declarationOf(*Loop.Index);
}

void edit(const Printer &W, const op::Loop &Op, const Node &N, Edits &Out) {
  const Emitter &E = W.E;
  if (Op.IsBatched)
    return;
  const CountedLoop &Outer = Op.Headers.front();
  const bool IsCollapsed = Op.Headers.size() > 1;
  const std::string Point = E.name(spreadHeaders(Op).front().Index->Name + "_and_inner");
  std::string Declared = IsCollapsed ? "auto " + Point : indexDeclaration(W, Outer, N);
  std::string Share = shareOf(W, Op, N);
  if (Op.How == Distribution::Tiled)
    Declared = "const auto " + tileName(E, *Outer.Index);
  if (Op.How == Distribution::Strips)
    Declared = "const auto " + stripName(E, *Outer.Index);
  if (Op.How == Distribution::Lockstep) {
    const std::string Steps = lockstepName(E, *Outer.Index);
    Out.push_back(
        surround(E, N.Range, {"auto " + Steps + " = " + std::exchange(Share, Steps) + ";"}, {}));
  }
  Out.push_back({.Range = headerTokens(E, *Outer.Loop),
                 .Replacement = continued("for (" + Declared + " : " + Share + ")",
                                          marginOf(E, Outer.Loop->Range))});
  if (!IsCollapsed)
    return;
  Lines Indices;
  for (const auto [Level, Each] : llvm::enumerate(spreadHeaders(Op)))
    Indices.push_back(indexDeclaration(W, Each, N) + " = " + E.library("get") + "<" +
                      std::to_string(Level) + ">(" + Point + ");");
  if (Op.KeepsFirst)
    Indices.push_back("ACC2CUDA_UNROLL\nfor (" + declarationOf(*Outer.Index) + " = " +
                      W.text(N, Outer.First->Range) + "; " + W.text(N, Outer.Loop->Value->Range) +
                      "; " + W.text(N, Outer.Loop->Step->Range) + ")");
  Out.push_back(surround(E, Op.Headers[1].Loop->Range, Indices, {}));
  for (const CountedLoop &Each : llvm::drop_begin(Op.Headers))
    Out.push_back({.Range = headerTokens(E, *Each.Loop),
                   .Replacement = comment("collapsed: " + Each.Index->Name)});
}

void edit(const Printer &W, const op::Unroll &Op, const Node &N, Edits &Out) {
  const std::string Times = Op.Times != 0 ? "_" + std::to_string(Op.Times) : "";
  Out.push_back({.Range = N.Range,
                 .Before = (Op.Times == 1 ? "ACC2CUDA_NO_UNROLL" : "ACC2CUDA_UNROLL" + Times) +
                           "\n" + marginOf(W.E, N.Range)});
}

/// That of a loaded element, where it is an array's own.
static std::optional<Spelling> typeOf(const LoadFunction &Load, const Stmt &Loop) {
  std::optional<Spelling> Found;
  walkExpressions(Loop, [&](const Expr &E) {
    const Variable *Array =
        E.Range == Load.Element && E.Kind == ExprKind::Subscript ? E.Operands[0]->Var : nullptr;
    if (Array != nullptr && Array->TypeIsSpelt && !Array->Ty->IsClass)
      Found = Array->ElementOnDevice;
    return !Found;
  });
  return Found;
}

void edit(const Printer &W, const op::BatchedLoop &Op, const Node &N, Edits &Out) {
  const Emitter &E = W.E;
  Lines Declarations;
  Lines Parameters{declarationOf(*Op.Header.Index)};
  std::string Loads;
  for (const LoadFunction &Each : Op.Loads) {
    const std::string Function = E.name("load_" + Each.Name);
    Declarations.push_back("const auto " + Function + " = " + lambdaFor(W, Each) + ";");
    const std::optional<Spelling> Type = typeOf(Each, *Op.Header.Loop);
    Parameters.push_back(
        Type.value_or(Spelling{"decltype(" + Function + "(0))", ""}).declare(E.name(Each.Name)));
    Loads += ", " + Function;
  }
  const std::string Runner = Op.Size == 0
                                 ? E.library("for_each_staged")
                                 : E.onAxes("for_each_batched", Op.Along, std::to_string(Op.Size));
  const std::string Margin = marginOf(E, N.Range);
  const bool HasBraces =
      Op.Header.Loop->Children.front()->Kind == StmtKind::Block && !Op.HasContinue;
  const std::string Open = HasBraces ? "" : " {" + std::string(Op.HasContinue ? " do" : "");
  const std::string Close =
      HasBraces ? "" : std::string(Op.HasContinue ? " while (false);" : "") + " }";
  Out.push_back(surround(E, N.Range, Declarations, {}));
  Out.push_back({.Range = N.Range, .After = Close + Loads + ");"});
  Out.push_back(
      {.Range = headerTokens(E, *Op.Header.Loop),
       .Replacement = continued(
           call(Runner + "(" + rangeOf(W, Op.Header, N) + ",\n    [&]", Parameters) + Open,
           Margin)});
}

Lines print(const Printer &W, const op::SkipIdle &Op, const Node &) {
  return {"if (!" + lockstepName(W.E, *Op.Index) + ".active)\n  continue;"};
}

Lines print(const Printer &W, const op::LastIteration &Op, const Node &N) {
  const Emitter &E = W.E;
  const Variable &Index = *Op.Header.Index;
  const std::string Range = E.name(Index.Name + "_range");
  Lines Result{"const auto " + Range + " = " + rangeOf(W, Op.Header, N) + ";"};
  if (Op.StoresIndex)
    Result.push_back("if (" + E.onAxes("leader", Op.Along) + "())\n  " + resultName(E, Index) +
                     " = " + E.library("value_after") + "(" + Range + ");");
  if (!N.Children.empty())
    Result.push_back(
        block("if (" + E.onAxes("runs_last", Op.Along) + "(" + Range + "))", W.linesOfChildren(N)));
  return Result;
}

Lines print(const Printer &W, const op::LoadResult &Op, const Node &) {
  return unchecked(
      W.E, {Op.Var->OnDevice.declare(Op.Var->Name) + " = " + resultName(W.E, *Op.Var) + ";"});
}

Lines print(const Printer &W, const op::StoreResult &Op, const Node &) {
  return {resultName(W.E, *Op.Var) + " = " + Op.Var->Name + ";"};
}

} // namespace acc2cuda
