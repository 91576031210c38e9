// Finds code that can tell which thread runs it.

#ifndef ACC2CUDA_ANALYSIS_THREADINDICES_H
#define ACC2CUDA_ANALYSIS_THREADINDICES_H

#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Program/Program.h"

#include <algorithm>

namespace acc2cuda {

/// Whether S, or a function that it calls, uses `__pgi_gangidx` or one of its kin. It may then keep
/// data for each gang or worker, so its loops must get the levels that they name, and no others.
inline bool asksForThreadIndex(const Program &P, const Stmt &S) {
  // Only the device's call graph follows constructors and libraries. Code for the host has none.
  if (const auto Next = P.Device.ThreadIndexUses.lower_bound(S.Range.Begin);
      Next != P.Device.ThreadIndexUses.end() && S.Range.contains(*Next))
    return true;
  const auto AsksItself = [](const Stmt &Code) {
    bool Asks = false;
    walkExpressions(Code, [&](const Expr &E) {
      Asks = Asks || (E.Target != nullptr && E.Target->Name.starts_with("__pgi_"));
      return !Asks;
    });
    return Asks;
  };
  return effectsOf(S).CallsUnknown &&
         (AsksItself(S) || std::ranges::any_of(calleesOf(S), [&](const Function *Called) {
            return AsksItself(*Called->Body);
          }));
}

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_THREADINDICES_H
