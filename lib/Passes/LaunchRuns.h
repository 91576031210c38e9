// The launches that a program is likely to make one straight after another, across calls too.
//
// All of this is a guess at what is worth fusing. The runtime checks the order and the arguments.

#ifndef ACC2CUDA_LIB_PASSES_LAUNCHRUNS_H
#define ACC2CUDA_LIB_PASSES_LAUNCHRUNS_H

#include "Pass.h"

namespace acc2cuda {

/// Names the values of a function's variables at some point, alike where they are likely equal.
class ValueNames {
public:
  explicit ValueNames(unsigned Call = 0) : Call(Call) {}

  std::string of(const Variable &V) const;
  std::string of(const Expr &E) const;
  std::string of(const HostExpr &E) const;
  void set(const Variable &V, std::string Value) { Known[V.Declared] = std::move(Value); }

private:
  unsigned Call;
  std::map<std::optional<TokenIndex>, std::string> Known;
};

struct ExpectedLaunch {
  /// The plainest version.
  Node *Kernel = nullptr;
  ValueNames Values;
};

/// Calls Visit on each run of two or more that the runtime may hold back together.
void forEachRun(Module &M, const SourceText &Source,
                llvm::function_ref<void(llvm::ArrayRef<ExpectedLaunch>)> Visit);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PASSES_LAUNCHRUNS_H
