// A complex product or quotient is infinite, zero or NaN just where the host's is.

#include "../check.h"

#include <complex.h>
#include <math.h>

enum { PARTS = 6, N = PARTS * PARTS };

static int kind(double complex z) {
  return isinf(creal(z)) || isinf(cimag(z))   ? 'i'
         : isnan(creal(z)) || isnan(cimag(z)) ? 'n'
         : z == 0                             ? '0'
                                              : 'f';
}

int main(void) {
  const double parts[PARTS] = {0, 1, -2, INFINITY, -INFINITY, NAN};
  static double complex z[N], product[N * N], quotient[N * N];
  FILL(z, N, CMPLX(parts[i / PARTS], parts[i % PARTS]));
#pragma acc parallel loop copyin(z) copyout(product, quotient)
  for (int i = 0; i < N * N; i++) {
    product[i] = z[i / N] * z[i % N];
    quotient[i] = z[i / N] / z[i % N];
  }
  CHECK_EACH(N * N, kind(product[i]) == kind(z[i / N] * z[i % N]));
  CHECK_EACH(N * N, kind(quotient[i]) == kind(z[i / N] / z[i % N]));
  return verdict();
}
