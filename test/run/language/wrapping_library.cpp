// With -fwrapv the library's signed arithmetic wraps around on the device too.
// flags: -fwrapv -std=c++20
#include "../check.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <functional>
#include <numeric>

enum { N = 32, RESULTS = 9 };

enum class Turn { None, Half };
constexpr Turn operator+(Turn one, Turn other) { return one == other ? Turn::None : Turn::Half; }

template <class Operation> static long apply(Operation operation, int one, int other) {
  return operation(one, other);
}

constexpr int total(int x) {
  const int values[] = {x, 100};
  return std::accumulate(values, values + 2, 0);
}
static_assert(total(1) == 101);

static void compute(int x, long *out) {
  std::array<int, 3> values = {x, 50, 7};
  const int *const first = values.data();
  const Turn turns[] = {Turn::Half, Turn::Half};
  out[0] = total(x) < x;
  out[1] = std::inner_product(first, first + 3, first, 0L);
  out[2] = std::inner_product(first, first + 3, first, 0L, std::plus<>(), std::multiplies<>());
  out[3] = std::accumulate(first, first + 3, 1, std::multiplies<int>()) / 7;
  out[4] = std::plus<>()(x, 100) < x;
  out[5] = apply(std::multiplies<int>(), x, 3);
  out[6] = std::abs(-x - 1) < 0;
  out[7] = std::accumulate(turns, turns + 2, Turn::None) == Turn::None;
  out[8] = std::midpoint(x, 6) + std::count(values.begin(), values.end(), 50);
}

int main() {
  int a[N];
  long got[N][RESULTS], want[RESULTS];
  FILL(a, N, INT_MAX - i);
#pragma acc parallel loop copyin(a) copyout(got)
  for (int row = 0; row < N; row++)
    compute(a[row], got[row]);
  for (int row = 0; row < N; row++) {
    compute(a[row], want);
    CHECK_EACH(RESULTS, got[row][i] == want[i]);
    CHECK(want[0] == 1 && want[4] == 1 && want[6] == (row == 0) && want[7] == 1);
  }
  return verdict();
}
