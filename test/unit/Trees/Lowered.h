// Lowers one line of code, and runs some passes over it, for a test to look at.

#ifndef ACC2CUDA_TEST_UNIT_TREES_LOWERED_H
#define ACC2CUDA_TEST_UNIT_TREES_LOWERED_H

#include "../Analysis/Snippet.h"
#include "acc2cuda/Analysis/AnalysisCache.h"
#include "acc2cuda/Emit/Emit.h"
#include "acc2cuda/Lower/Lower.h"
#include "acc2cuda/Passes/Passes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

namespace acc2cuda {

using testing::HasSubstr;
using testing::Not;

/// The kinds of node, as in "Loop(Single Barrier)", less those that only hold others.
inline std::string outline(const Node &N) {
  std::vector<std::string> Inner;
  for (const Node &Child : N.Children)
    if (std::string Text = outline(Child); !Text.empty())
      Inner.push_back(std::move(Text));
  if (N.is<op::UserCode, op::Sequence, op::Block, op::Launch>())
    return llvm::join(Inner, " ");
  return N.info().Name + (Inner.empty() ? "" : "(" + llvm::join(Inner, " ") + ")");
}

/// The code is a function's body, in which `ACC(loop seq)` is a directive and `EACH(i, n)` a loop
/// from 0 to n. What comes before an `@` goes above the function. It is C++ if it starts with
/// `C++`.
class Lowered {
public:
  explicit Lowered(std::string Code, const std::vector<std::string> &Passes = {},
                   CodegenOptions Given = {})
      : Options(std::move(Given)) {
    const bool IsCxx = Code.starts_with("C++");
    Code.erase(0, IsCxx ? 3 : 0);
    const size_t At = Code.find('@') + 1;
    Parsed = parse(R"(
      #define ACC(...) _Pragma(STRING(acc __VA_ARGS__))
      #define STRING(...) #__VA_ARGS__
      #define EACH(i, n) for (int i = 0; i < n; i++)
      void outside(void);
      )" + Code.substr(0, At > 0 ? At - 1 : 0) +
                       R"(
      double test(int n, int m, double *a, double *b, double *__restrict r, int *index, int *counts, double s) {
      )" + Code.substr(At) +
                       " return s; }",
                   IsCxx);
    M = lower(*Parsed, Parsed->Report, Options);
    for (const std::string &Name : passNames())
      if (Name != passNames().back() && !llvm::is_contained(Passes, Name))
        Options.DisabledPasses.push_back(Name);
    if (!Parsed->Report.hasErrors())
      runPasses(M, *Parsed, Parsed->Report, Options, [](const std::string &) {});
  }

  /// Of the first function with directives.
  const Node &tree() const {
    return llvm::find_if(M.Functions,
                         [](const FunctionTree &F) { return !F.Source->Place.Name.empty(); })
        ->Host;
  }
  std::string host() const { return outline(tree()); }
  std::string routine() const { return outline(*M.Functions.front().Routine); }

  /// The body of the version whose name ends so, or "none".
  std::string kernel(const std::string &Suffix = "") const {
    for (const Node *Each : nodesOf<op::Kernel>(tree()))
      if (Each->get<op::Kernel>().Suffix == Suffix)
        return outline(Each->Children.front());
    return "none";
  }

  /// The whole output, with no `#line` and one space for any white space.
  std::string text() const {
    const Output Made = emit(*Parsed, M, Options);
    const std::string Both = Made.Cuda + Made.HostC;
    llvm::SmallVector<llvm::StringRef> Words;
    for (const llvm::StringRef Line : llvm::split(Both, '\n'))
      if (!Line.starts_with("#line"))
        llvm::SplitString(Line, Words);
    return llvm::join(Words, " ");
  }

  std::string cuda() const { return emit(*Parsed, M, Options).Cuda; }
  std::string dumped() const { return dump(*Parsed, M, Options); }

  std::string messages() const {
    std::string Text;
    for (const Diagnostic &Each : Parsed->Report.sorted())
      Text += Each.Message + "\n";
    return Text;
  }

private:
  AnalysisCache Cache;
  CodegenOptions Options;
  std::unique_ptr<Program> Parsed;
  Module M;
};

} // namespace acc2cuda

#endif // ACC2CUDA_TEST_UNIT_TREES_LOWERED_H
