// A lambda that host code hands to a region captures a parameter pack.
// flags: -std=c++20 -acc-device-compiler=nvcc
#include "../check.h"

#include <vector>

constexpr int N = 50;

template <class Body> void forall(Body body) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    body(i);
}

struct Field {
  char tag;
  const double *values;
  double operator[](int i) const { return values[i]; }
};

template <class... Inputs> void add(double *out, Inputs... inputs) {
  forall([=](int i) { out[i] = (0.5 + ... + inputs[i]); });
}

template <class... Outputs> void number(Outputs &...outputs) {
  forall([&](int i) { ((outputs[i] = i + sizeof...(outputs)), ...); });
}

template <class... Factors> void multiply(double *out, const Factors &...factors) {
  forall([out, &factors...](int i) -> void { out[i] = (i * ... * factors); });
}

template <class... Terms> auto summing(Terms... terms) {
  return [... doubled = 2 * terms](int i) { return (i + ... + doubled); };
}

template <class... Rows> void corners(double *out, Rows &...rows) {
  forall([out, rows...](int i) { out[i] = (rows[1] + ...); });
}

int main() {
  double a[N], b[N], out[N];
  int whole[N];
  std::vector<float> grown(N);
  number(a, whole, grown);
  CHECK_EACH(N, a[i] == i + 3 && whole[i] == i + 3 && grown[i] == i + 3);

  FILL(b, N, 10 * i);
#pragma acc data copyin(a, b, whole) copyout(out)
  {
    add(out, a, Field{'b', b}, whole, grown);
#pragma acc update self(out)
    CHECK_EACH(N, out[i] == 13 * i + 9.5);
    add(out);
#pragma acc update self(out)
    CHECK_EACH(N, out[i] == 0.5);
    multiply(out, 2, 1.5, 'a' - 'b');
#pragma acc update self(out)
    CHECK_EACH(N, out[i] == -3 * i);
    const int low[2] = {1, 2}, high[3] = {3, 4, 5};
    corners(out, low, high);
#pragma acc update self(out)
    CHECK_EACH(N, out[i] == 6);
    const auto sum = summing(1, 2.5);
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      out[i] = sum(i);
  }
  CHECK_EACH(N, out[i] == i + 7);
  return verdict();
}
