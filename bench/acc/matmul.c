// A dense matrix product in three plain loops, where speed depends on reusing loads.

#include "../workload.h"

static void multiply(int n, const float *restrict a, const float *restrict b, float *restrict c) {
  for (int step = 0; step < MATRIX_STEPS; step++) {
#pragma acc parallel loop collapse(2) present(a[0:n*n], b[0:n*n], c[0:n*n])
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) {
        float sum = 0;
#pragma acc loop seq
        for (int k = 0; k < n; k++)
          sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
    }
  }
}

int main(void) {
  int n = MATRIX_SIDE;
  float *a = random_floats(n * n, 1), *b = random_floats(n * n, 2), *c = random_floats(n * n, 3);
  stopwatch watch = {0};
#pragma acc enter data copyin(a[0:n*n], b[0:n*n]) create(c[0:n*n])
  while (lap(&watch))
    multiply(n, a, b, c);
#pragma acc exit data copyout(c[0:n*n]) delete(a[0:n*n], b[0:n*n])
  report(&watch, checksum_floats(c, n * n));
}
