// The length in a parameter's declaration is only a guess where nothing else gives bounds.

#include "../check.h"

enum { N = 300 };

static void gather(double *to, const double from[4], const int *where, int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    to[i] = from[where[i]] + from[i];
}

static void scatter(double to[1000], const int *where, int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    to[where[i]] += i;
}

int main(void) {
  static double pool[1000], sums[N];
  int where[N];
  FILL(pool, N, i);
  FILL(where, N, i % 4);
  gather(sums, pool, where, N);
  CHECK_EACH(N, sums[i] == i % 4 + i);

  double *next = pool + N;
  FILL(where, N, N - 1 - i);
#pragma acc data copy(next[0:N])
  scatter(pool, where, N);
  CHECK_EACH(N, pool[i] == N - 1);
  CHECK_EACH(N, next[i] == 0);
  return verdict();
}
