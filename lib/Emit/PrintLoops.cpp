// Prints the loops of device code, and the values that they leave.

#include "Printer.h"

namespace acc2cuda {

namespace {

/// From `for` to its closing parenthesis.
TokenRange headerTokens(const Emitter &E, const Stmt &Loop) {
  return {Loop.Range.Begin, E.P.Source.skip(Loop.Range.Begin + 1)};
}

/// A loop's iterations as a range of the device library. If Dealer is given, it takes them.
std::string rangeOf(const Printer &W, const CountedLoop &Loop, const Node &N,
                    const std::string &Dealer = "") {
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

/// What a loop's index runs over.
std::string shareOf(const Printer &W, const op::Loop &Op, const Node &N) {
  const Emitter &E = W.E;
  static const std::map<Axes, const char *> Shorthands{
      {axis::GridX, "grid_x"},   {axis::GridY, "grid_y"},       {axis::GridZ, "grid_z"},
      {axis::Gang, "gang_loop"}, {axis::Worker, "worker_loop"}, {axis::Vector, "vector_loop"}};
  if (Op.How == Distribution::Cyclic && Op.Headers.size() == 1 && Shorthands.contains(Op.Along))
    return rangeOf(W, Op.Headers.front(), N, E.library(Shorthands.at(Op.Along)));
  Lines Ranges;
  for (const CountedLoop &Each : Op.Headers)
    Ranges.push_back(rangeOf(W, Each, N));
  const std::string Iterations =
      Ranges.size() > 1 ? call(E.library("collapse"), Ranges) : Ranges.front();
  if (Op.How == Distribution::Tiled)
    return E.onAxes("tiles", Op.Along, std::to_string(TileSize)) + "(" + Iterations + ")";
  if (Op.How == Distribution::Lockstep)
    return E.onAxes("lockstep", Op.Along) + "(" + Iterations + ")";
  const std::string Chunk =
      Op.How == Distribution::Blocked ? E.library("Evenly{}") : W.text(N, Op.Chunk);
  return E.onAxes("spread", Op.Along) + "(" + Iterations + (Chunk.empty() ? "" : ", " + Chunk) +
         ")";
}

/// Makes a statement depend on a loop's having any iterations.
std::string ifRuns(const Printer &W, const std::optional<CountedLoop> &Loop, const Node &N) {
  return Loop ? "if (!" + rangeOf(W, *Loop, N) + ".empty())\n  " : "";
}

std::string indexDeclaration(const Printer &W, const CountedLoop &Loop, const Node &N) {
  if (Loop.Bound == nullptr)
    return W.text(N, {Loop.Loop->Range.Begin + 2, Loop.Loop->Value->Range.Begin - 1});
  const Variable &Index = *Loop.Index;
  return Index.TypeIsSpelt ? Index.OnDevice.declare(Index.Name) : "auto " + Index.Name;
}

std::string tileName(const Emitter &E, const Variable &Index) {
  return E.name(Index.Name + "_tile");
}
std::string arrayName(const Emitter &E, const Variable &V) { return E.name(V.Name + "_of"); }

struct OutputLoop {
  std::string Head;
  Lines First;
  Lines Last;
};

OutputLoop outputLoop(const Emitter &E, const op::ForEachOutput &Op) {
  const std::string Output = E.name("output");
  OutputLoop Result{"ACC2CUDA_UNROLL\nfor (int " + Output + " = 0; " + Output + " < " +
                    std::to_string(TileSize * TileSize) + "; " + Output + "++)"};
  Lines Tests;
  for (const auto &[Index, IsAlongX] : Op.Indices) {
    const std::string Place = Output + (IsAlongX ? " % " : " / ") + std::to_string(TileSize);
    Result.First.push_back("const auto " + Index->Name + " = " + tileName(E, *Index) + "[" + Place +
                           "];");
    Tests.push_back(tileName(E, *Index) + ".has(" + Place + ")");
  }
  if (Op.SkipsMissing)
    Result.First.insert(Result.First.begin(),
                        "if (!(" + llvm::join(Tests, " && ") + "))\n  continue;");
  for (const Variable *V : Op.Bound)
    Result.First.push_back("auto &" + V->Name + " = " + arrayName(E, *V) + "[" + Output + "];");
  for (const Variable *V : Op.Saved)
    Result.Last.push_back(arrayName(E, *V) + "[" + Output + "] = " + V->Name + ";");
  return Result;
}

} // namespace

void edit(const Printer &W, const op::Loop &Op, const Node &N, Edits &Out) {
  const Emitter &E = W.E;
  const CountedLoop &Outer = Op.Headers.front();
  const bool IsCollapsed = Op.Headers.size() > 1;
  const std::string Point = E.name(Outer.Index->Name + "_and_inner");
  std::string Declared = IsCollapsed ? "auto " + Point : indexDeclaration(W, Outer, N);
  std::string Share = shareOf(W, Op, N);
  if (Op.How == Distribution::Tiled)
    Declared = "const auto " + tileName(E, *Outer.Index);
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
  for (const auto [Level, Each] : llvm::enumerate(Op.Headers))
    Indices.push_back(indexDeclaration(W, Each, N) + " = " + E.library("get") + "<" +
                      std::to_string(Level) + ">(" + Point + ");");
  Out.push_back(surround(E, Op.Headers[1].Loop->Range, Indices, {}));
  for (const CountedLoop &Each : llvm::drop_begin(Op.Headers))
    Out.push_back({.Range = headerTokens(E, *Each.Loop),
                   .Replacement = comment("collapsed: " + Each.Index->Name)});
}

void edit(const Printer &W, const op::Unroll &, const Node &N, Edits &Out) {
  Out.push_back({.Range = N.Range, .Before = "ACC2CUDA_UNROLL_8\n" + marginOf(W.E, N.Range)});
}

void edit(const Printer &W, const op::ForEachOutput &Op, const Node &N, Edits &Out) {
  const auto [Head, First, Last] = outputLoop(W.E, Op);
  W.editBraced(N, Head, First, Last, Out);
}

Lines print(const Printer &W, const op::ForEachOutput &Op, const Node &N) {
  auto [Head, Body, Last] = outputLoop(W.E, Op);
  llvm::append_range(Body, W.linesOfChildren(N));
  llvm::append_range(Body, Last);
  return {block(Head, Body)};
}

Lines print(const Printer &W, const op::DeclareTile &Op, const Node &) {
  return {Op.Var->OnDevice.declare(arrayName(W.E, *Op.Var) + "[" +
                                   std::to_string(TileSize * TileSize) + "]") +
          ";"};
}

Lines print(const Printer &W, const op::LoadElement &Op, const Node &N) {
  const std::string Declared = Op.Into->OnDevice.declare(Op.Into->Name);
  const std::string Value = " = " + W.text(N, Op.Element) + ";";
  if (!Op.IfRuns)
    return {Declared + Value};
  return {Declared + "{};", ifRuns(W, Op.IfRuns, N) + Op.Into->Name + Value};
}

Lines print(const Printer &W, const op::StoreElement &Op, const Node &N) {
  return {ifRuns(W, Op.IfRuns, N) + W.text(N, Op.Element) + " = " + Op.From->Name + ";"};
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
