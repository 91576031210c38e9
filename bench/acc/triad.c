// STREAM's triad: memory bandwidth and nothing else.

#include "../workload.h"

static void triad(int n, double *a, const double *b, const double *c) {
  for (int step = 0; step < STREAM_STEPS; step++) {
#pragma acc parallel loop present(a[0:n], b[0:n], c[0:n])
    for (int i = 0; i < n; i++)
      a[i] = b[i] + 0.4 * c[i];
  }
}

int main(void) {
  int n = STREAM_LENGTH;
  double *a = random_doubles(n, 1), *b = random_doubles(n, 2), *c = random_doubles(n, 3);
  stopwatch watch = {0};
#pragma acc enter data create(a[0:n]) copyin(b[0:n], c[0:n])
  while (lap(&watch))
    triad(n, a, b, c);
#pragma acc exit data copyout(a[0:n]) delete(b[0:n], c[0:n])
  report(&watch, checksum_doubles(a, n));
}
