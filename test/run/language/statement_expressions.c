/* Directives stand in statement expressions, on the host and in device code. */
#include "../check.h"

enum { N = 1000 };

#define TAKE(counter)                                                                              \
  ({                                                                                               \
    int taken;                                                                                     \
    _Pragma("acc atomic capture") taken = (counter)++;                                             \
    taken;                                                                                         \
  })

#define SUM(array, count)                                                                          \
  ({                                                                                               \
    double sum = 0;                                                                                \
    _Pragma("acc parallel loop reduction(+:sum)") for (int k = 0; k < (count); k++) sum +=         \
        (array)[k];                                                                                \
    sum;                                                                                           \
  })

static int take_two(int *counter) { return TAKE(*counter) - TAKE(counter[1]); }

static void atomics(void) {
  static int seen[N];
  int next = 0, pair[2] = {0, 0}, balance = 0, rows = 0, firsts[10];
#pragma acc parallel loop copy(next, pair) reduction(+ : balance)
  for (int i = 0; i < N; i++) {
    const int slot = TAKE(next);
    seen[slot]++;
    balance += take_two(pair);
  }
  CHECK(next == N && pair[0] == N && pair[1] == N && balance == 0);
  CHECK_EACH(N, seen[i] == 1);

#pragma acc parallel loop gang copy(rows)
  for (int row = 0; row < 10; row++) {
    const int slot = TAKE(rows);
    firsts[slot] = 1;
#pragma acc loop vector
    for (int i = 0; i < 100; i++)
      seen[100 * slot + i] += slot;
  }
  CHECK(rows == 10);
  CHECK_EACH(N, seen[i] == 1 + i / 100 && firsts[i / 100] == 1);
}

static void loops(void) {
  int out[N];
#pragma acc kernels copyout(out)
  for (int i = 0; i < N; i++)
    out[i] = ({
      int sum = 0;
#pragma acc loop seq
      for (int k = 0; k < 4; k++)
        sum += i * k;
      for (int k = 0; k < 2; k++)
        sum += k;
      sum;
    });
  CHECK_EACH(N, out[i] == 6 * i + 1);
}

static void regions(void) {
  double a[N], last = 0;
  int steps = 0;
  FILL(a, N, 1);
#pragma acc data copy(a)
  for (; SUM(a, N) < 10 * N && steps < 100; steps++) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      a[i] *= 2;
    last = SUM(a, 2) + ({
#pragma acc update self(a[5 : 1])
             a[5];
           });
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      a[i] += 1;
  }
  CHECK(steps == 3 && last == 42 && a[N - 1] == 15);

  int found = 0;
  const int copy = ({
#pragma acc kernels
    for (int i = 0; i < N; i++)
      found = i;
    1;
  });
  CHECK(copy == 1 && found == N - 1);
}

int main(void) {
  atomics();
  loops();
  regions();
  return verdict();
}
