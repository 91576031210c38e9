// long double in C++: overloads, limits, and templates whose text also serves other types.

#include "long_double_forms.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

template <class Real> static Real mixed(Real x, int i) {
  const Real size = std::max(std::abs(x), Real(0.1L));
  const Real chosen = i % 2 ? size : 3;
  return std::isnan(x) ? 0 : std::sqrt(chosen) / 3 + std::numeric_limits<Real>::epsilon();
}

template <class Real> static void templates() {
  std::vector<Real> values(N), got(N);
  FILL(values, N, Real(i - 20) / 7);
  const Real *in = values.data();
  Real *out = got.data();
  const Real ninth = values[27] / 9;
#pragma acc parallel loop copyin(in[0 : N]) copyout(out[0 : N])
  for (int i = 0; i < N; i++)
    out[i] = i > 40 ? 1 : mixed(in[i], i) + std::fmax(in[i], ninth);
  CHECK_EACH(N, got[i] == (i > 40 ? 1 : mixed(in[i], i) + std::fmax(in[i], ninth)));
}

struct Metres {
  Metres(double value) : value(value) {}
  double value;
};

static void conversions(long double x) {
  double got[N];
#pragma acc parallel loop copyout(got)
  for (int i = 0; i < N; i++) {
    constexpr long double fifth = 1.0L / 5;
    constexpr double seventh = 1.0L / 7;
    const Metres length = std::floor(x + i) - x + fifth;
    got[i] = length.value + seventh * std::min(scaled(1, 1), x);
  }
  CHECK_EACH(N, got[i] == double(i + 1.0L / 5) + double(1.0L / 7));
}

int main() {
  checkForms();
  templates<long double>();
  templates<double>();
  // The host's own uses of a routine's result still compile.
  CHECK(std::max(std::sin(scaled(0, 1)), N > 0 ? scaled(4, 1) : 0.0) == 2);
  conversions(1LL << 62);
  return verdict();
}
