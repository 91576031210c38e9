// The device's elementary functions of long double, against the C library's.

#include "device/elementary.h"

#include <cmath>
#include <gtest/gtest.h>
#include <vector>

namespace {

namespace ours = acc2cuda::elementary;
using Real = long double;

std::vector<Real> arguments() {
  std::vector<Real> all = {0, 1, 0.5L, 2, 1e-300L, 1e-12L, 1e8L, INFINITY, NAN};
  for (int step = 0; step < 400; step++)
    all.push_back(1e-3L * std::pow(1.033L, step));
  for (const Real each : std::vector(all))
    all.push_back(-each);
  return all;
}

testing::AssertionResult isClose(Real got, Real expected) {
  const bool same = got == expected ? std::signbit(got) == std::signbit(expected)
                                    : std::fabs(got - expected) <= 0x1p-56L * std::fabs(expected) &&
                                          std::isfinite(expected);
  if (same || (std::isnan(got) && std::isnan(expected)))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << got << " is not " << expected << ", by " << got - expected;
}

#define AGREES(name)                                                                               \
  TEST(Elementary, name) {                                                                         \
    for (const Real x : arguments())                                                               \
      ASSERT_TRUE(isClose(ours::name(x), std::name(x))) << "at " << x;                             \
  }
#define AGREES_FOR_TWO(name)                                                                       \
  TEST(Elementary, name) {                                                                         \
    for (const Real x : arguments())                                                               \
      for (const Real y : {0.0L, -0.0L, 0.3L, -1.7L, 3.0L, -4.0L, 12.5L, Real(INFINITY)})          \
        ASSERT_TRUE(isClose(ours::name(x, y), std::name(x, y))) << "at " << x << ", " << y;        \
  }

AGREES(acos)
AGREES(acosh)
AGREES(asin)
AGREES(asinh)
AGREES(atan)
AGREES(atanh)
AGREES(cbrt)
AGREES(cos)
AGREES(cosh)
AGREES(exp)
AGREES(exp2)
AGREES(expm1)
AGREES(log)
AGREES(log10)
AGREES(log1p)
AGREES(log2)
AGREES(sin)
AGREES(sinh)
AGREES(tan)
AGREES(tanh)
AGREES_FOR_TWO(atan2)
AGREES_FOR_TWO(hypot)
AGREES_FOR_TWO(pow)

} // namespace
