// Captures beyond what a kernel's parameters hold, and a template's work array.
#include "../check.h"

#include <array>
#include <vector>

template <class Body> static void forEach(int count, Body body) {
#pragma acc parallel loop
  for (int i = 0; i < count; i++)
    body(i);
}

template <class Number, int Length> static Number lastOfRamp(int start, int step) {
  std::array<Number, Length> ramp;
  ramp[0] = static_cast<Number>(start);
  for (int k = 1; k < Length; k++)
    ramp[k] = ramp[k - 1] + static_cast<Number>(step);
  return ramp[(Length - 1) * step];
}

int main(int count, char ** /*words*/) {
  constexpr int n = 50;
  std::array<double, 6000> large{};
  std::array<int, 1200> middling{};
  for (int k = 0; k < 6000; k++)
    large[k] = middling[k / 5] = k;
  std::vector<double> results(n);
  double *out = results.data();
#pragma acc data copy(out[0 : n])
  {
    forEach(n, [=](int i) { out[i] = large[100 * i]; });
    forEach(n, [=](int i) { out[i] += middling[i]; });
    forEach(n, [=](int i) {
      out[i] += lastOfRamp<double, 40000>(i, count) + lastOfRamp<int, 3>(0, count);
    });
  }
  for (int i = 0; i < n; i++)
    CHECK(results[i] == (100 * i) + ((5 * i) + 4) + (i + 39999) + 2);
  return verdict();
}
