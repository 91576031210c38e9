// <accelmath.h> has the overloads of <math.h>, and a program may define its own in their place.

#include "../check.h"
#include <accelmath.h>
#include <type_traits>

#pragma acc routine seq
int round(float x) { return x < 0 ? -100 : 100; }
inline long floor(float x) { return static_cast<long>(x) + 1000; }

template <class Real> Real root(Real x) {
  static_assert(std::is_same<decltype(sqrt(x)), Real>::value, "sqrt keeps its type");
  return sqrt(x);
}

int main() {
  constexpr int n = 40;
  double out[n];
#pragma acc kernels copyout(out)
  for (int i = 0; i < n; i++)
    out[i] = round(0.25F * i) + round(i + 0.75) + floor(2.5F) + root(16.0F) + abs(-0.5);
  CHECK_EACH(n, out[i] == 100 + (i + 1) + 1002 + 4 + 0.5);
  CHECK(::round(-1.0F) == -100 && std::round(-1.25F) == -1);
  return verdict();
}
