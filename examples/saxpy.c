// y = a x + y with one bare directive.
//
// Nothing says how long x and y are, or that they do not overlap. The bounds come from the loop,
// and the overlap is checked at launch; -Minfo=accel shows both.

#include <stdio.h>
#include <stdlib.h>

static void saxpy(int n, float a, const float *x, float *y) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}

int main(void) {
  const int n = 1 << 20;
  float *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
  for (int i = 0; i < n; i++) {
    x[i] = (float)i;
    y[i] = 1;
  }

  saxpy(n, 3, x, y);

  int wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += y[i] != (float)(3 * i + 1);
  printf("%d of %d elements are right\n", n - wrong, n);
  free(x);
  free(y);
  return wrong == 0 ? 0 : 1;
}
