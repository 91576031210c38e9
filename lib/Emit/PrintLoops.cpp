// Prints the loops of device code, and the values that they leave.

#include "Printer.h"

namespace acc2cuda {

namespace {

/// From `for` to its closing parenthesis.
TokenRange headerTokens(const Emitter &E, const Stmt &Loop) {
  return {Loop.Range.Begin, E.P.Source.skip(Loop.Range.Begin + 1)};
}

/// A loop's iterations as a range of the device library.
std::string rangeOf(const Printer &W, const CountedLoop &Loop, const Node &N) {
  const Emitter &E = W.E;
  const auto Text = [&](const Expr *Part) { return W.text(N, Part->Range); };
  if (Loop.Bound == nullptr)
    return E.library("elements") + "(" + Text(Loop.Loop->Value) + ")";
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
  const bool IsDeduced =
      !Index.TypeIsSpelt && Loop.Loop->Range.contains(Index.Declared.value_or(0));
  return E.library(Makers.at(static_cast<size_t>(Loop.Test))) +
         (IsDeduced ? "" : "<" + Index.OnDevice.declare("") + ">") + "(" + Arguments + ")";
}

std::string indexDeclaration(const Printer &W, const CountedLoop &Loop, const Node &N) {
  if (Loop.Bound == nullptr)
    return W.text(N, {Loop.Loop->Range.Begin + 2, Loop.Loop->Value->Range.Begin - 1});
  const Variable &Index = *Loop.Index;
  return Index.TypeIsSpelt ? Index.OnDevice.declare(Index.Name) : "auto " + Index.Name;
}

std::string batchName(const Emitter &E, const Variable &Index) {
  return E.name(Index.Name + "_batch");
}
std::string tileName(const Emitter &E, const Variable &V) { return E.name(V.Name + "_of"); }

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
    Result.First.push_back("const auto " + Index->Name + " = " + batchName(E, *Index) + "[" +
                           Place + "];");
    Tests.push_back(batchName(E, *Index) + ".has(" + Place + ")");
  }
  if (Op.SkipsMissing)
    Result.First.insert(Result.First.begin(),
                        "if (!(" + llvm::join(Tests, " && ") + "))\n  continue;");
  for (const Variable *V : Op.Bound)
    Result.First.push_back("auto &" + V->Name + " = " + tileName(E, *V) + "[" + Output + "];");
  for (const Variable *V : Op.Saved)
    Result.Last.push_back(tileName(E, *V) + "[" + Output + "] = " + V->Name + ";");
  return Result;
}

} // namespace

void edit(const Printer &W, const op::Loop &Op, const Node &N, Edits &Out) {
  const Emitter &E = W.E;
  const CountedLoop &Outer = Op.Headers.front();
  const bool IsCollapsed = Op.Headers.size() > 1;
  Lines Ranges;
  for (const CountedLoop &Each : Op.Headers)
    Ranges.push_back(rangeOf(W, Each, N));
  std::string Iterations = IsCollapsed ? call(E.library("collapse"), Ranges) : Ranges.front();
  const std::string Point = E.name(Outer.Index->Name + "_and_inner");
  std::string Declared = IsCollapsed ? "auto " + Point : indexDeclaration(W, Outer, N);
  std::string Dealer = E.onAxes("spread", Op.Along);
  if (Op.How == Distribution::Chunked) {
    Iterations += ", " + W.text(N, Op.Chunk);
  } else if (Op.How == Distribution::Blocked) {
    Iterations += ", " + E.library("Evenly{}");
  } else if (Op.How == Distribution::Tiled) {
    Declared = "const auto " + batchName(E, *Outer.Index);
    Dealer = E.onAxes("batches", Op.Along, std::to_string(TileSize));
  }
  std::string Share = Dealer + "(" + Iterations + ")";
  if (Op.How == Distribution::Lockstep) {
    Share = lockstepName(E, *Outer.Index);
    Out.push_back(surround(
        E, N.Range,
        {"auto " + Share + " = " + E.onAxes("lockstep", Op.Along) + "(" + Iterations + ");"}, {}));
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
  return {Op.Var->OnDevice.declare(tileName(W.E, *Op.Var) + "[" +
                                   std::to_string(TileSize * TileSize) + "]") +
          ";"};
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
