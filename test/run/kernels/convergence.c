// The host runs a loop whose test needs a number from the device, so the nests in it get all gangs.

#include "../check.h"

enum { N = 3000 };

static double values[N];

static void until_a_reduction_is_small(void) {
  double largest = 1;
  int steps = 0;
  FILL(values, N, i);
#pragma acc kernels
  while (largest > 0.5 && steps < 50) {
    largest = 0;
    for (int i = 0; i < N; i++) {
      values[i] /= 2;
      largest = values[i] > largest ? values[i] : largest;
    }
    steps++;
  }
  CHECK(steps == 13 && largest == (N - 1) / 8192.0);
}

static void break_on_a_local(int queue) {
  FILL(values, N, 0);
#pragma acc kernels async(queue)
  for (int step = 0; step < 50; step++) {
    double total = values[0];
    for (int i = 0; i < N; i++)
      total += ++values[i];
    if (total > 5 * N)
      break;
  }
#pragma acc wait
  CHECK_EACH(N, values[i] == 5);
}

static void a_bound_that_only_the_device_has(void) {
  int steps = 3;
  FILL(values, N, 0);
#pragma acc data copyin(steps)
  {
#pragma acc serial present(steps)
    steps = 4;
#pragma acc kernels
    for (int step = 0; step < steps; step++) {
      for (int i = 1; i < N; i++)
        values[i] += values[0] + 1;
      values[0] = 1;
    }
  }
  CHECK(values[N - 1] == 7);
}

int main(void) {
  until_a_reduction_is_small();
  break_on_a_local(1);
  a_bound_that_only_the_device_has();
  return verdict();
}
