// Products of doubles are right in small and large tiles, up to ragged edges in all three
// directions. Their elements are whole numbers, so the order of the terms does not matter.

#include "../check.h"
#include "../sizes.h"

static void multiply_add(int m, int n, int depth, const double *a, const double *b, double *c) {
#pragma acc parallel loop collapse(2) copyin(a[0:m * depth], b[0:depth * n]) copy(c[0:m * n])
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      double sum = c[i * n + j];
#pragma acc loop reduction(+:sum)
      for (int k = 0; k < depth; k++)
        sum += a[i * depth + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

// Both operands are transposed.
static void multiply_each(int count, int m, int n, int depth, const double *a, const double *b,
                          double *c) {
#pragma acc parallel loop collapse(3) copyin(a[0:count * depth * m], b[0:n * depth]) copyout(c[0:count * m * n])
  for (int e = 0; e < count; e++)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++) {
        double sum = 0;
#pragma acc loop reduction(+:sum)
        for (int k = 0; k < depth; k++)
          sum = sum + b[j * depth + k] * a[(e * depth + k) * m + i];
        c[(e * m + i) * n + j] = sum;
      }
}

static double dot(int count, const double *a, int a_stride, const double *b, int b_stride) {
  double sum = 0;
  for (int k = 0; k < count; k++)
    sum += a[k * a_stride] * b[k * b_stride];
  return sum;
}

static void products(int m, int n, int depth) {
  enum { Count = 2 };
  double *a = ZEROS(double, Count * m * depth), *b = ZEROS(double, depth *n);
  double *c = ZEROS(double, Count * m * n);
  FILL(a, Count * m * depth, scattered(i, 19) - 9);
  FILL(b, depth * n, scattered(i, 23) - 11);
  FILL(c, m * n, i % 5);
  multiply_add(m, n, depth, a, b, c);
  CHECK_EACH(m * n, c[i] == i % 5 + dot(depth, a + i / n * depth, 1, b + i % n, n));
  multiply_each(Count, m, n, depth, a, b, c);
  CHECK_EACH(Count * m * n,
             c[i] == dot(depth, a + i / n / m * depth * m + i / n % m, m, b + i % n * depth, 1));
  free(a), free(b), free(c);
}

int main(void) {
  const int m = by_device(33, 385), n = by_device(63, 447);
  products(m, n, 0);
  products(m, n, 3);
  products(m, n, 53);
  products(by_device(113, 1009), by_device(251, 2043), 18);
  return verdict();
}
