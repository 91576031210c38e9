// How accesses move through memory. The answers are estimates, on which only speed may rest.

#ifndef ACC2CUDA_ANALYSIS_LOCALITY_H
#define ACC2CUDA_ANALYSIS_LOCALITY_H

#include "acc2cuda/Program/Syntax.h"

namespace acc2cuda {

/// How the accesses in a loop move when its index goes up by one.
struct Strides {
  unsigned Contiguous = 0;
  unsigned Strided = 0;
  /// Orders the loops of a nest: lower for an index that moves through memory in smaller steps.
  double Cost = 0;
};
Strides stridesOf(const Stmt &Loop);

/// About how many of its own size one element moves by.
double strideOf(const Stmt &Loop, const Expr &Element);

/// Whether the accesses that move with Inner lie closer together for its neighbouring iterations
/// than for those of Outer, a loop around it.
bool hasCloserNeighbours(const Stmt &Inner, const Stmt &Outer);

enum class Loads : std::uint8_t { All, Moving };

/// How many different elements that many consecutive iterations of Loop read, for one run of Body,
/// which lies in it. Nothing unless the loops in Body have few and constant trips.
std::optional<size_t> countLoads(const Stmt &Loop, const Stmt &Body, unsigned Iterations,
                                 Loads Counted);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_LOCALITY_H
