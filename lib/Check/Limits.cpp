// Refuses device code that is too large to analyse in good time, or for CUDA to launch.

#include "acc2cuda/Check/Check.h"

namespace acc2cuda {
namespace {

constexpr unsigned DeepestNest = 32;
/// CUDA takes 32 KiB of arguments.
constexpr size_t MostVariables = 1024;

bool checkNest(Diagnostics &Report, const Stmt &S, unsigned Depth) {
  Depth += S.isLoop() ? 1 : 0;
  if (Depth <= DeepestNest)
    return llvm::all_of(S.Children,
                        [&](const Stmt *Child) { return checkNest(Report, *Child, Depth); });
  Report.error(S.Range.Begin, "device code may nest " + std::to_string(DeepestNest) +
                                  " loops, and this is one more; move the inner ones to a routine");
  return false;
}

bool checkVariables(Diagnostics &Report, const Stmt &Region) {
  const size_t Count = llvm::count_if(effectsOf(Region).Mentioned, [&](const Variable *V) {
    return !isDeclaredIn(*V, Region.Range) && !V->IsDeviceConstant;
  });
  if (Count > MostVariables)
    Report.error(Region.Range.Begin, "this region uses " + std::to_string(Count) +
                                         " variables from outside, and a kernel takes " +
                                         std::to_string(MostVariables) +
                                         "; put some in a struct or an array");
  return Count <= MostVariables;
}

} // namespace

bool isWithinLimits(const Program &P, Diagnostics &Report) {
  bool Fits = true;
  for (const AnnotatedFunction &F : P.Annotated)
    walk(*F.Code->Body, [&](const Stmt &S) {
      const bool IsRegion = S.Pragma != nullptr && S.Pragma->isCompute();
      if (!IsRegion && !F.AsRoutine)
        return true;
      Fits = checkNest(Report, S, 0) && (!IsRegion || checkVariables(Report, S)) && Fits;
      return false;
    });
  return Fits;
}

} // namespace acc2cuda
