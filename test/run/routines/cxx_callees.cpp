// Templates, members, operators, lambdas and the standard library, called with no directive.

#include "../check.h"
#include <algorithm>
#include <cmath>
#include <limits>

namespace {

constexpr int N = 50;

struct Point {
  double x, y;
  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  double length() const { return std::hypot(x, y); }
};

template <int Power> int raised(int base) {
  if constexpr (Power == 0)
    return 1;
  else
    return base * raised<Power - 1>(base);
}

template <typename Body> void for_each_index(int *out, Body body) {
#pragma acc parallel loop copyout(out[0:N])
  for (int i = 0; i < N; i++)
    out[i] = body(i);
}

void members_and_templates() {
  double out[N];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < N; i++)
    out[i] = (Point{3.0 * i, 0} + Point{0, 4.0 * i}).length() + raised<3>(i);
  CHECK_EACH(N, std::abs(out[i] - (5 * i + i * i * i)) < 1e-9);
}

void a_lambda_passed_in(int limit) {
  int out[N];
  for_each_index(out, [=](int i) { return std::clamp(i, 5, limit); });
  CHECK_EACH(N, out[i] == std::clamp(i, 5, limit));
  for_each_index(out, [](int i) { return std::numeric_limits<int>::max() - i; });
  CHECK_EACH(N, out[i] == std::numeric_limits<int>::max() - i);
}

} // namespace

int main() {
  members_and_templates();
  a_lambda_passed_in(20);
  return verdict();
}
