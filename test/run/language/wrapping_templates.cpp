// One template's text wraps around for signed integers, and leaves other operands as they are.
// flags: -fno-strict-overflow -std=c++11
#include "../check.h"

#include <climits>

struct Pair {
  double first, second;
  Pair operator+(const Pair &other) const { return {first + other.first, second + other.second}; }
  Pair &operator+=(const Pair &other) { return *this = *this + other; }
  Pair operator-() const { return {-first, -second}; }
  bool operator<(const Pair &other) const { return first < other.first; }
};
static Pair operator*(int factor, const Pair &pair) { return {factor * pair.first, 0}; }

constexpr int square(int x) { return x * x; }

template <class T> T grown(T value, T step) {
  value += step;
  return 3 * value + -step;
}

template <class T> void grow(T start, T step, bool wraps) {
  T values[4];
  bool smaller[4];
#pragma acc parallel loop copyout(values, smaller) firstprivate(start, step)
  for (int i = 0; i < square(2); i++) {
    static_assert(square(3) == 9, "still a constant");
    values[i] = grown(start, step);
    smaller[i] = start + step < start;
  }
  const T want = grown(start, step);
  CHECK_EACH(4, !(values[i] < want) && !(want < values[i]) && smaller[i] == wraps);
}

int main() {
  grow(INT_MAX, 5, true);
  grow(LLONG_MAX, 5LL, true);
  grow<short>(SHRT_MAX, 5, false);
  grow(1.5, 5.0, false);
  grow(Pair{1, 2}, Pair{3, 4}, false);
  return verdict();
}
