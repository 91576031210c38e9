// Writes the form of a kernel in which each thread computes a batch of outputs.

#include "Emitter.h"

namespace acc2cuda {

Edits batchEdits(Emitter &E, const Kernel &K, const Edits &Renames, TokenIndex To) {
  const Batching &Plan = *K.Batched;
  const std::string Size = std::to_string(BatchSize);
  const std::string Place = E.name("output");
  Edits Result;
  Lines Indices;
  Lines Tests;
  for (const LoopPlan &Loop : K.Body.Loops) {
    if (Loop.Spread.Loops.empty())
      continue;
    const CountedLoop &Header = Loop.Spread.Loops.front();
    const std::string Batch = E.name(Header.Index->Name + "_batch");
    const std::string Position = Place + (Loop.Spread.Along == axis::GridX ? " % " : " / ") + Size;
    Result.push_back({.Range = headerTokens(E, *Header.Loop),
                      .Replacement = "for (const auto " + Batch + " : " +
                                     E.onAxes("batches", Loop.Spread.Along, Size) + "(" +
                                     rangeOf(E, Header, Renames, To) + "))"});
    Indices.push_back("const auto " + Header.Index->Name + " = " + Batch + "[" + Position + "];");
    Tests.push_back(Batch + ".has(" + Position + ")");
  }

  const std::string Count = std::to_string(BatchSize * BatchSize);
  Lines Declarations;
  Lines Saves;
  Lines Bindings = Indices;
  for (const Variable *V : Plan.Carried) {
    const std::string All = E.name(V->Name + "_of");
    Declarations.push_back(V->OnDevice.declare(All + "[" + Count + "]") + ";");
    Saves.push_back(All + "[" + Place + "] = " + V->Name + ";");
    Bindings.push_back("auto &" + V->Name + " = " + All + "[" + Place + "];");
  }
  if (Plan.Index != nullptr)
    Declarations.push_back(Plan.Index->OnDevice.declare(Plan.Index->Name) + ";");
  const auto ForEachOutput = [&](TokenRange Range, const std::string &Ahead, const Lines &Before,
                                 const Lines &After) {
    TextEdit Edit = surround(E, Range, Before, After);
    const std::string Margin = marginOf(E, Range);
    Edit.Before.insert(Edit.Before.find('{'),
                       continued(Ahead + "ACC2CUDA_UNROLL\nfor (int " + Place + " = 0; " + Place +
                                     " < " + Count + "; " + Place + "++) ",
                                 Margin));
    Result.push_back(std::move(Edit));
  };
  const std::vector<const Stmt *> &Parts = Plan.Body->Children;
  ForEachOutput({Parts.front()->Range.Begin, Plan.Inner->Range.Begin},
                llvm::join(Declarations, "\n") + "\n", Indices, Saves);
  const TokenRange Repeated = Plan.InnerLoop->Children.front()->Range;
  ForEachOutput(Repeated, "", Bindings, {});
  Bindings.insert(Bindings.begin(), "if (!(" + llvm::join(Tests, " && ") + "))\n  continue;");
  const TokenRange Rest{Plan.Inner->Range.End, Parts.back()->Range.End};
  ForEachOutput(Rest, "", Bindings, {});
  return Result;
}

} // namespace acc2cuda
