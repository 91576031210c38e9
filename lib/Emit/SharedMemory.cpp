// Writes what keeps arrays in shared memory: cached windows, and gathered atomic updates.

#include "Emitter.h"

namespace acc2cuda {
namespace {

/// Keeps the numbers of windows and gathered arrays apart from those of private copies.
constexpr unsigned FirstStagedNumber = 1U << 20;

std::string stagedId(Emitter &E, TokenIndex BodyBegin, size_t Number) {
  return std::to_string(E.sharedMemoryId(BodyBegin, FirstStagedNumber + Number));
}

} // namespace

std::string boundsName(const Emitter &E, const Variable &V) { return E.name(V.Name + "_bounds"); }
std::string gatheredName(const Emitter &E, const Variable &V) {
  return E.name(V.Name + "_gathered");
}
std::string lockstepName(const Emitter &E, const Variable &Index) {
  return E.name(Index.Name + "_steps");
}

Edits cacheEdits(Emitter &E, const DeviceBody &Body, TokenIndex BodyBegin, const Edits &Renames,
                 TokenIndex To) {
  Edits Result;
  std::map<TokenIndex, std::pair<const Stmt *, Lines>> Staging;
  for (const auto [Number, Window] : llvm::enumerate(Body.Caches)) {
    const Variable &V = *Window.Array.Var;
    const std::string Name =
        E.name(V.Name + "_cached" + (Number > 0 ? std::to_string(Number + 1) : ""));
    std::string Sizes = stagedId(E, BodyBegin, Number);
    Lines Arguments{V.Name, boundsName(E, V)};
    for (const auto [Start, Length] : llvm::zip(Window.Starts, Window.Lengths)) {
      Sizes += ", " + std::to_string(Length);
      Arguments.push_back(Start.empty() ? "0" : E.copyForDevice(Start, Renames, To));
    }
    auto &[Directive, Statements] = Staging[Window.Directive->Range.Begin];
    Directive = Window.Directive;
    Statements.push_back(
        call("const auto " + Name + " = " + E.library("cache") + "<" + Sizes + ">", Arguments) +
        ";");
    for (const TokenRange Mention : Window.Mentions)
      Result.push_back({.Range = Mention, .Replacement = Name});
  }
  Lines Active;
  for (const LoopPlan &Loop : Body.Loops)
    if (Body.IsInLockstep && !Loop.Spread.Loops.empty())
      Active.push_back("!" + lockstepName(E, *Loop.Spread.Loops.front().Index) + ".active");
  if (!Active.empty())
    Staging.rbegin()->second.second.push_back("if (" + llvm::join(Active, " || ") +
                                              ")\n  continue;");
  for (const auto &[Directive, Statements] : llvm::make_second_range(Staging)) {
    const std::string Margin = marginOf(E, Directive->Range);
    if (!Directive->Children.empty())
      Result.push_back(surround(E, Directive->Range, {}, {}));
    Result.push_back(
        {.Range = Directive->Pragma->Range,
         .Replacement = Realign + Margin +
                        continued(E.commentOn(*Directive->Pragma) + lines(Statements), Margin)});
  }
  return Result;
}

Lines declareGathered(Emitter &E, const Kernel &K) {
  Lines Result;
  for (const auto [Number, Array] : llvm::enumerate(K.Gathered))
    Result.push_back("const " + E.library("Gathered") + "<" +
                     Array.Var->ElementOnDevice.declare("") + ", " +
                     stagedId(E, K.Range.Begin, Number) + "> " + gatheredName(E, *Array.Var) + "(" +
                     boundsName(E, *Array.Var) + ");");
  return Result;
}

} // namespace acc2cuda
