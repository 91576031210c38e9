// Integrates 4 / (1 + x^2) from 0 to 1, which is pi.
//
// The loop has no clauses: `sum` is found to be a reduction, and `x` to be private.

#include <math.h>
#include <stdio.h>

int main(void) {
  const int strips = 1000000;
  double sum = 0, x;

#pragma acc kernels
  for (int i = 0; i < strips; i++) {
    x = (i + 0.5) / strips;
    sum += 4 / (1 + x * x);
  }

  double pi = sum / strips;
  printf("pi is about %.11f\n", pi);
  return fabs(pi - acos(-1.0)) < 1e-10 ? 0 : 1;
}
