// A dot product: a reduction at the speed of memory, whose result the host needs each time.

#include "../workload.h"

static double dot(int n, const double *a, const double *b) {
  double sum = 0;
  for (int step = 0; step < STREAM_STEPS; step++) {
    sum = 0;
#pragma acc parallel loop reduction(+:sum) present(a[0:n], b[0:n])
    for (int i = 0; i < n; i++)
      sum += a[i] * b[i];
  }
  return sum;
}

int main(void) {
  int n = STREAM_LENGTH;
  double *a = random_doubles(n, 1), *b = random_doubles(n, 2), product = 0;
  stopwatch watch = {0};
#pragma acc enter data copyin(a[0:n], b[0:n])
  while (lap(&watch))
    product = dot(n, a, b);
#pragma acc exit data delete(a[0:n], b[0:n])
  report(&watch, product);
}
