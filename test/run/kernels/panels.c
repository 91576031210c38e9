// A product whose operands go through shared memory keeps the order of its terms, with any types.

#include "../check.h"
#include "../sizes.h"

static void in_order(int m, int n, int depth, const unsigned char *a, const int *b, unsigned *c) {
#pragma acc parallel loop collapse(2) copyin(a[0:m * depth], b[0:depth * n]) copyout(c[0:m * n])
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      unsigned sum = 0;
      for (int k = depth - 1; k >= 0; k--) {
        const int at = i * depth + k;
        sum = sum * 3 + a[at] * b[k * n + j];
      }
      c[i * n + j] = sum;
    }
}

// The same, by a loop that ends when its index wraps.
static void wrapping(int m, int n, size_t depth, const unsigned char *a, const int *b,
                     unsigned *c) {
#pragma acc parallel loop collapse(2) copyin(a[0:m * depth], b[0:depth * n]) copyout(c[0:m * n])
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      unsigned sum = 0;
      for (size_t k = depth - 1; k < depth; k--)
        sum = sum * 3 + a[i * depth + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

static unsigned expected(int n, int depth, const unsigned char *row, const int *column) {
  unsigned sum = 0;
  for (int k = depth - 1; k >= 0; k--)
    sum = sum * 3 + row[k] * column[k * n];
  return sum;
}

static void products(int m, int n, int depth) {
  unsigned char *a = ZEROS(unsigned char, m *depth);
  int *b = ZEROS(int, depth *n);
  unsigned *c = ZEROS(unsigned, m *n), *again = ZEROS(unsigned, m *n);
  FILL(a, m * depth, (unsigned char)scattered(i, 256));
  FILL(b, depth * n, scattered(i, 1000));
  in_order(m, n, depth, a, b, c);
  CHECK_EACH(m * n, c[i] == expected(n, depth, a + i / n * depth, b + i % n));
  wrapping(m, n, depth, a, b, again);
  CHECK_EACH(m * n, again[i] == c[i]);
  free(a), free(b), free(c), free(again);
}

int main(void) {
  const int m = by_device(65, 385), n = by_device(47, 447);
  products(m, n, 1);
  products(m, n, 67);
  products(by_device(113, 1009), by_device(251, 2043), 17);
  return verdict();
}
