// Parses a few lines of C or C++ for a test to ask about.

#ifndef ACC2CUDA_TEST_ANALYSIS_SNIPPET_H
#define ACC2CUDA_TEST_ANALYSIS_SNIPPET_H

#include "acc2cuda/Analysis/AnalysisCache.h"
#include "acc2cuda/Analysis/Dependence.h"
#include "acc2cuda/Frontend/Frontend.h"

#include <stdexcept>

namespace acc2cuda {

inline std::unique_ptr<Program> parse(const std::string &Text, bool IsCxx) {
  std::unique_ptr<Program> Parsed =
      readProgram({.Input = IsCxx ? "test.cpp" : "test.c",
                   .Contents = Text,
                   .IsCxx = IsCxx,
                   .Flags = {IsCxx ? "-std=c++20" : "-std=c11", "-w"}});
  for (const Diagnostic &Said : Parsed->Report.sorted())
    if (Said.Level == Severity::Error)
      throw std::invalid_argument(Said.Message + ": " + Said.SourceLine);
  if (Parsed->Annotated.empty())
    throw std::invalid_argument("does not compile: " + Text);
  return Parsed;
}

/// The statements of that kind in S, in source order.
inline std::vector<const Stmt *> findAll(const Stmt &S, StmtKind Kind) {
  std::vector<const Stmt *> Found;
  walk(S, [&](const Stmt &Each) {
    if (Each.Kind == Kind)
      Found.push_back(&Each);
    return true;
  });
  return Found;
}

/// What a host knows that holds every scalar which Kernel does not change.
inline LaunchContext launchContextOf(const Program &P, const Stmt &Kernel) {
  LaunchContext Known{.Source = &P.Source};
  const Effects &Does = effectsOf(Kernel);
  for (const Variable *V : Does.Mentioned) {
    if (!V->Ty->isScalar() || Does.Declared.contains(V))
      continue;
    Known.Copies.insert(V);
    if (!Does.Written.contains(V))
      Known.KnownAtLaunch.insert(V);
  }
  return Known;
}

} // namespace acc2cuda

#endif // ACC2CUDA_TEST_ANALYSIS_SNIPPET_H
