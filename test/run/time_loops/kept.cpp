// Results that stay on the device give kernels and the host the values that the host would compute.
//
// flags: -O2

#include "../check.h"
#include "launches.h"

#include <cmath>

constexpr int N = 3000;
static double x[N], y[N], expected[N];

// Whole numbers add up alike in any order.
static void start() {
  FILL(x, N, i % 7);
  FILL(y, N, 0);
}

static double sum_of(const double *values) {
  double sum = 0;
  for (int i = 0; i < N; i++)
    sum += values[i];
  return sum;
}

static void until_it_is_large(int fewest) {
  start();
  double size = 1, before = 0;
  int steps = 0;
#pragma acc data copy(x, y)
  {
    waits = 0;
    for (; steps < 1000; steps++) {
      double sum = steps;
#pragma acc parallel loop reduction(+:sum)
      for (int i = 0; i < N; i++)
        sum += x[i];
      const double ratio = std::sqrt(sum) / size;
      const float narrow = static_cast<float>(ratio * 3);
      before = size;
      size = 0;
#pragma acc parallel loop reduction(max:size)
      for (int i = 0; i < N; i++) {
        x[i] += 1;
        y[i] = i % 2 ? ratio : narrow;
        size = std::fmax(size, x[i]);
      }
      size /= 3;
#pragma acc kernels
      y[0] = -size;
      if (size >= fewest)
        break;
    }
    CHECK(counted(&waits, 1));
  }
  CHECK(steps == 3 * fewest - 7 && size == fewest && before == (3.0 * fewest - 1) / 3);
  const double ratio = std::sqrt(sum_of(x) - N + steps) / before;
  CHECK(y[0] == -size && y[1] == ratio && y[2] == static_cast<float>(ratio * 3));
}

static void never_fetched() {
  start();
#pragma acc data copy(x, y)
  for (int step = 0; step < 200; step++) {
    float count = 0;
    double sum = 0;
#pragma acc parallel loop reduction(+:sum, count)
    for (int i = 0; i < N; i++)
      sum += x[i], count += 1;
    const double product = sum * (1 / count);
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      y[i] = product - expected[i], x[i] += 1;
  }
  CHECK_EACH(N, y[i] == 0);
}

static void read_at_once() {
  start();
  int turns = 0;
#pragma acc data copy(x, y)
  for (int step = 0; step < 3; step++) {
    double most = 0;
#pragma acc parallel loop reduction(max:most)
    for (int i = 0; i < N; i++)
      most = std::fmax(most, x[i]);
    turns += static_cast<int>(most);
#pragma acc parallel loop
    for (int i = 0; i < most; i++)
      x[i] += 1, y[i] += 1;
  }
  CHECK(turns == 6 + 6 + 7 && y[5] == 3 && y[6] == 1 && y[7] == 0);
}

int main() {
  start();
  const volatile double product = (sum_of(x) + 199 * N) * (1 / static_cast<float>(N));
  FILL(expected, N, product);
  for (int round = 0; round < 2; round++) {
    until_it_is_large(40);
    never_fetched();
    read_at_once();
    watch();
  }
  return verdict();
}
