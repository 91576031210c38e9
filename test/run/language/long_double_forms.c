// long double in C: constants, conversions, tables and complex numbers.

#include "long_double_forms.h"

#include <complex.h>

static const long double table[] = {0.1L, 0.2L, 1.0L / 3};

static long double entry(int i) { return table[i % 3]; }

static void complexNumbers(void) {
  long double complex z[N], got[N];
  FILL(z, N, entry(i) + (i - 20.1L) * I);
#pragma acc parallel loop copyin(z) copyout(got)
  for (int i = 0; i < N; i++)
    got[i] = conjl(z[i]) * z[N - 1 - i] / (z[i] + 0.1iL) + cimagl(z[i]) * entry(i);
  CHECK_EACH(N, got[i] == conjl(z[i]) * z[N - 1 - i] / (z[i] + 0.1iL) + cimagl(z[i]) * entry(i));
}

int main(void) {
  checkForms();
  complexNumbers();
  return verdict();
}
