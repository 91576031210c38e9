// Compares what a function gives in a region with what it gives on the host.

#ifndef ACC2CUDA_TEST_RUN_CXX_AGREE_H
#define ACC2CUDA_TEST_RUN_CXX_AGREE_H

#include "../check.h"

#include <cmath>

constexpr int Count = 40;

/// For each argument from 0 up to Count, within rounding.
template <class Function> bool agrees(Function function) {
  double results[Count];
#pragma acc parallel loop copyout(results)
  for (int i = 0; i < Count; i++)
    results[i] = function(i);
  for (int i = 0; i < Count; i++) {
    const double expected = function(i);
    if (!(std::fabs(results[i] - expected) <= 1e-12 * std::fabs(expected))) {
      fprintf(stderr, "at %d: %.17g, and %.17g on the host\n", i, results[i], expected);
      return false;
    }
  }
  return true;
}

#endif // ACC2CUDA_TEST_RUN_CXX_AGREE_H
