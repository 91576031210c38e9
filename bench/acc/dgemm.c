// A matrix product in double precision, whose reduction clause lets the sum be reordered.

#include "../patterns.h"

static void multiply(int m, int n, int depth, const double *a, const double *b, double *c) {
#pragma acc parallel loop collapse(2) present(a[0:m*depth], b[0:depth*n], c[0:m*n])
  for (int i = 0; i < m; i++) {
    for (int j = 0; j < n; j++) {
      double sum = 0;
#pragma acc loop reduction(+:sum)
      for (int k = 0; k < depth; k++)
        sum += a[i * depth + k] * b[k * n + j];
      c[i * n + j] = 1.5 * sum + 0.5 * c[i * n + j];
    }
  }
#pragma acc wait
}

int main(void) {
  int m = PRODUCT_ROWS, n = PRODUCT_COLUMNS, depth = PRODUCT_DEPTH;
  double *a = random_doubles(m * depth, 1), *b = random_doubles(depth * n, 2);
  double *c = random_doubles(m * n, 3);
  stopwatch watch = {0};
#pragma acc enter data copyin(a[0:m*depth], b[0:depth*n], c[0:m*n])
  while (lap(&watch))
    multiply(m, n, depth, a, b, c);
#pragma acc exit data copyout(c[0:m*n]) delete(a[0:m*depth], b[0:depth*n])
  report(&watch, checksum_doubles(c, m * n));
}
