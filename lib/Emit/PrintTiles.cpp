// Prints the code in which a thread works on several of a nest's iterations.

#include "Printer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda {

namespace {

/// Makes a statement depend on a loop's having any iterations.
std::string ifRuns(const Printer &W, const std::optional<CountedLoop> &Loop, const Node &N) {
  return Loop ? "if (!" + rangeOf(W, *Loop, N) + ".empty())\n  " : "";
}

std::string arrayName(const Emitter &E, const Variable &V) { return E.name(V.Name + "_of"); }

struct OutputLoop {
  std::string Head;
  Lines First;
  Lines Last;
};

/// Spares the user a warning for a variable whose mentions the tree has all replaced.
std::string unlessNamed(const Emitter &E, const Node &N, const Variable &V) {
  std::set<TokenIndex> Mentions;
  const auto Look = [&](TokenRange Text) {
    for (const TokenIndex At : llvm::seq(Text.Begin, Text.End))
      if (E.P.Source.Tokens[At].Text == V.Name)
        Mentions.insert(At);
  };
  Look(N.Range);
  bool IsNamed = false;
  for (const Node *Each : nodesOf<op::Rename>(N)) {
    std::erase_if(Mentions,
                  [&](TokenIndex At) { return Each->Range.contains(TokenRange{At, At + 1}); });
    IsNamed = IsNamed || Each->get<op::Rename>().Name == V.Name;
  }
  for (const Node *Each : nodesOf<op::LoadElement>(N))
    Look(Each->get<op::LoadElement>().Element);
  for (const Node *Each : nodesOf<op::StoreElement>(N)) {
    Look(Each->get<op::StoreElement>().Element);
    IsNamed = IsNamed || Each->get<op::StoreElement>().From == &V;
  }
  return IsNamed || !Mentions.empty() ? "" : "ACC2CUDA_UNUSED ";
}

OutputLoop outputLoop(const Emitter &E, const op::ForEachOutput &Op, const Node &N) {
  const std::string Output = E.name("output");
  OutputLoop Result{"ACC2CUDA_UNROLL\nfor (int " + Output + " = 0; " + Output + " < " +
                    std::to_string(Op.Count) + "; " + Output + "++)"};
  Lines Tests;
  for (const Variable *Index : Op.Indices) {
    const std::string Value = Op.IsInRuns ? call(E.library("in_run"), {tileName(E, *Index), Output})
                                          : tileName(E, *Index) + "[" + Output + "]";
    Result.First.push_back(unlessNamed(E, N, *Index) + declarationOf(*Index) + " = " + Value + ";");
    Tests.push_back("!" + tileName(E, *Index) + ".has(" + Output + ")");
  }
  if (Op.SkipsMissing)
    Result.First.insert(Result.First.begin(),
                        "if (" + llvm::join(Tests, " || ") + ")\n  continue;");
  for (const Variable *V : Op.Bound)
    Result.First.push_back(unlessNamed(E, N, *V) + "auto &" + V->Name + " = " + arrayName(E, *V) +
                           "[" + Output + "];");
  for (const Variable *V : Op.Saved)
    Result.Last.push_back(arrayName(E, *V) + "[" + Output + "] = " + V->Name + ";");
  return Result;
}

std::string namesOf(const Emitter &E, llvm::ArrayRef<std::string> Operands) {
  return llvm::join(
      llvm::map_range(Operands, [&](const std::string &Each) { return E.name(Each); }), ", ");
}

/// Makes a loop's body a lambda, which is an argument between Head and Tail.
void passAsLambda(const Emitter &E, const CountedLoop &Header, const std::string &Head,
                  const std::string &Tail, const Node &N, Edits &Out) {
  const std::string Margin = marginOf(E, N.Range);
  Out.push_back({.Range = N.Range, .After = Outdent + continued("\n}, " + Tail, Margin)});
  const TokenRange Tokens = headerTokens(E, *Header.Loop);
  const bool HasBreak =
      E.P.Source.position(Tokens.End).Line > E.P.Source.position(Tokens.End - 1).Line;
  Out.push_back({.Range = Tokens,
                 .Replacement = continued(Head, Margin) + ", [&](" + declarationOf(*Header.Index) +
                                ") {" + Indent + (HasBreak ? "" : "\n" + Margin)});
}

} // namespace

std::string lambdaFor(const Printer &W, const LoadFunction &Load, const std::string &Prefix) {
  // It has the user's text, with none of the tree's names.
  const Node N;
  const auto Parameters =
      llvm::map_range(Load.Indices, [](const Variable *V) { return declarationOf(*V); });
  const std::string Head = "[&](" + llvm::join(Parameters, ", ") + ")";
  Lines Body;
  for (const auto &[V, Value] : Load.Definitions)
    Body.push_back(declarationOf(*V) + " = " + W.text(N, Value) + ";");
  Body.push_back("return " + Prefix + W.text(N, Load.Element) + ";");
  return Body.size() == 1 ? Head + " { " + Body.front() + " }" : block(Head, Body);
}

void edit(const Printer &W, const op::ForEachInStrip &Op, const Node &N, Edits &Out) {
  const bool HasBraces = W.E.P.Source.Tokens[N.Range.Begin].Text == "{";
  Out.push_back({.Range = N.Range,
                 .Before = stripName(W.E, *Op.Index) +
                           (Op.IsGuarded ? ".for_each_guarded([&](" : ".for_each([&](") +
                           declarationOf(*Op.Index) + (HasBraces ? ") " : ") { "),
                 .After = HasBraces ? ");" : " });"});
}

void edit(const Printer &W, const op::ForEachOutput &Op, const Node &N, Edits &Out) {
  const auto [Head, First, Last] = outputLoop(W.E, Op, N);
  W.editBraced(N, Head, First, Last, Out);
}

Lines print(const Printer &W, const op::ForEachOutput &Op, const Node &N) {
  auto [Head, Body, Last] = outputLoop(W.E, Op, N);
  llvm::append_range(Body, W.linesOfChildren(N));
  llvm::append_range(Body, Last);
  return {block(Head, Body)};
}

Lines print(const Printer &W, const op::DeclareTile &Op, const Node &) {
  return {Op.Var->OnDevice.declare(arrayName(W.E, *Op.Var) + "[" + std::to_string(Op.Count) + "]") +
          ";"};
}

Lines print(const Printer &W, const op::DeclarePanels &Op, const Node &) {
  const Emitter &E = W.E;
  return {call("auto " + E.name(Op.Load.Name) + " = " + E.library("panels") + "<" +
                   E.library(Op.IsContiguousInSteps ? "InSteps" : "InOutputs") + ">",
               {tileName(E, *Op.Load.Indices.front()), lambdaFor(W, Op.Load, "&")}) +
          ";"};
}

void edit(const Printer &W, const op::ForEachStep &Op, const Node &N, Edits &Out) {
  const Emitter &E = W.E;
  const std::string Steps = rangeOf(W, Op.Header, N);
  const std::string Panels = namesOf(E, Op.Panels);
  if (Op.Sum == nullptr) {
    passAsLambda(E, Op.Header, E.library("for_each_step") + "(" + Steps, Panels + ");", N, Out);
    return;
  }
  const std::string Call = call(E.library("add_products"), {arrayName(E, *Op.Sum), Steps, Panels});
  Out.push_back({.Range = N.Range, .Replacement = continued(Call + ";", marginOf(E, N.Range))});
}

Lines print(const Printer &W, const op::DeclareWindow &Op, const Node &) {
  const Emitter &E = W.E;
  return {call("auto " + E.name(Op.Load.Name) + " = " + E.library("window") + "<" +
                   E.library(Op.IsBackward ? "Backward" : "Forward") + ">",
               {tileName(E, *Op.Load.Indices.front()), lambdaFor(W, Op.Load)}) +
          ";"};
}

void edit(const Printer &W, const op::Slide &Op, const Node &N, Edits &Out) {
  const Emitter &E = W.E;
  std::string Head;
  std::string Tail = namesOf(E, Op.Windows) + ");";
  for (const Variable *V : Op.Exchanged) {
    Head += E.library("into_runs") + "(" + arrayName(E, *V) + ");\n";
    Tail += "\n" + E.library("out_of_runs") + "(" + arrayName(E, *V) + ");";
  }
  Head += E.library("slide") + "(" + tileName(E, *Op.Index) + ", " + rangeOf(W, Op.Header, N);
  passAsLambda(E, Op.Header, Head, Tail, N, Out);
}

Lines print(const Printer &W, const op::LoadTransposed &Op, const Node &) {
  const Emitter &E = W.E;
  const std::vector<const Variable *> &Indices = Op.Load.Indices;
  return {call("auto " + E.name(Op.Load.Name) + " = " + E.library("transposed"),
               {tileName(E, *Indices[0]), tileName(E, *Indices[1]), lambdaFor(W, Op.Load)}) +
          ";"};
}

Lines print(const Printer &W, const op::StoreTransposed &Op, const Node &) {
  const Emitter &E = W.E;
  const std::vector<const Variable *> &Indices = Op.Load.Indices;
  return {call(E.name(Op.Load.Name) + ".store",
               {tileName(E, *Indices[0]), tileName(E, *Indices[1]), lambdaFor(W, Op.Load, "&")}) +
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

} // namespace acc2cuda
