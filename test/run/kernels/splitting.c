// A kernels region runs as written: loops in order, scalar code once, host loops around nests.

#include "../check.h"

enum { N = 400 };

static void loops_and_scalar_code(void) {
  int a[N], b[N], runs = 0, offset = 1;
#pragma acc kernels
  {
    runs++;
    for (int i = 0; i < N; i++)
      a[i] = i + offset;
    offset = a[N - 1];
    a[0] += 1000;
    int twice = 2 * offset;
    for (int i = 0; i < N; i++)
      b[i] = a[N - 1 - i] + twice;
    runs++;
  }
  CHECK(runs == 2 && offset == N);
  CHECK_EACH(N, b[i] == 3 * N - i + (i == N - 1 ? 1000 : 0));
}

static void a_time_loop(int steps) {
  int now[N] = {1}, next[N] = {0};
#pragma acc kernels
  for (int step = 0; step < steps; step++) {
    for (int i = 0; i < N; i++)
      next[(i + 1) % N] = now[i];
    for (int i = 0; i < N; i++)
      now[i] = next[i];
  }
  CHECK_EACH(N, now[i] == (i == steps));
}

static void until_a_reduction_says_stop(void) {
  int a[N], highest = N, rounds = 0;
  FILL(a, N, i);
#pragma acc kernels
  while (highest > 10) {
    highest = 0;
    for (int i = 0; i < N; i++) {
      a[i] /= 2;
      if (a[i] > highest)
        highest = a[i];
    }
    rounds++;
  }
  CHECK(rounds == 6 && highest == 6);
  CHECK_EACH(N, a[i] == i / 64);
}

static void a_branch_on_device_data(int sign) {
  int a[N];
#pragma acc kernels copyout(a)
  {
    for (int i = 0; i < N; i++)
      a[i] = sign * i;
    if (a[1] < 0)
      for (int i = 0; i < N; i++)
        a[i] *= -2;
  }
  CHECK_EACH(N, a[i] == (sign < 0 ? 2 * i : i));
}

static void a_type_of_its_own(void) {
  int a[N];
#pragma acc kernels
  {
    typedef unsigned char byte;
    for (int i = 0; i < N; i++)
      a[i] = (byte)i;
  }
  CHECK_EACH(N, a[i] == i % 256);
}

int main(void) {
  loops_and_scalar_code();
  a_time_loop(7);
  until_a_reduction_says_stop();
  a_branch_on_device_data(1);
  a_branch_on_device_data(-1);
  a_type_of_its_own();
  return verdict();
}
