// Neighbouring regions are fused where the launch finds no dependence, and only there.
//
// flags: -O2

#include "../check.h"
#include "launches.h"

enum { N = 1000, Side = 40, Steps = 70 };

static int pool[4 * N], expected[4 * N];

static void add_scaled(int n, int factor, const int *x, int *y) {
#pragma acc parallel loop default(present)
  for (int i = 0; i < n; i++)
    y[i] = (y[i] + factor * x[i]) % 1009;
}

static int total(int n, const int *y) {
  int sum = 0;
#pragma acc parallel loop reduction(+:sum) default(present)
  for (int k = 0; k < n; k++)
    sum += y[k];
  return sum;
}

static int chain(int n, int shorter, int *a, int *b, int *c) {
  int sum = 0;
  for (int step = 0; step < Steps; step++) {
    add_scaled(n, step, a, b);
    n -= shorter;
    add_scaled(n, 3, b, c);
    sum += total(n, c);
  }
  return sum;
}

static int in_one_loop(int n, int *a, int *b, int *c) {
  int sum = 0;
  for (int step = 0; step < Steps; step++) {
    add_scaled(n, step, a, b);
    add_scaled(n, 3, b, c);
    sum += total(n, c);
  }
  return sum;
}

static int on_host(int n, int shorter, const int *a, int *b, int *c) {
  int sum = 0;
  for (int step = 0; step < Steps; step++) {
    for (int i = 0; i < n; i++)
      b[i] = (b[i] + step * a[i]) % 1009;
    n -= shorter;
    for (int i = 0; i < n; i++)
      c[i] = (c[i] + 3 * b[i]) % 1009;
    for (int i = 0; i < n; i++)
      sum += c[i];
  }
  return sum;
}

static void chains(int a, int b, int c, int shorter, int fused) {
  int sum = 0;
  FILL(pool, 4 * N, i % 17);
  FILL(expected, 4 * N, i % 17);
#pragma acc data copy(pool)
  sum = shorter ? chain(N, shorter, pool + a, pool + b, pool + c)
                : in_one_loop(N, pool + a, pool + b, pool + c);
  CHECK(sum == on_host(N, shorter, expected + a, expected + b, expected + c));
  CHECK_EACH(4 * N, pool[i] == expected[i]);
  CHECK(counted(&fused_launches, fused));
}

static void edges(int n, int from, int *u) {
  for (int step = 0; step < Steps; step++) {
#pragma acc parallel loop default(present) async(2)
    for (int i = 1; i < n - 1; i++)
      u[i] = u[from + i] + step;
#pragma acc parallel loop default(present) async(2)
    for (int j = 1; j < n - 2; j++)
      u[j * n] += u[j * n + 1];
  }
#pragma acc wait(2)
}

// The first loop reads the second's column, unless it starts at a row's beginning.
static void side_by_side(int from, int fused) {
  FILL(pool, 4 * N, i % 17);
  FILL(expected, 4 * N, i % 17);
#pragma acc data copy(pool)
  edges(Side, from, pool);
  for (int step = 0; step < Steps; step++) {
    for (int i = 1; i < Side - 1; i++)
      expected[i] = expected[from + i] + step;
    for (int j = 1; j < Side - 2; j++)
      expected[j * Side] += expected[j * Side + 1];
  }
  CHECK_EACH(4 * N, pool[i] == expected[i]);
  CHECK(counted(&fused_launches, fused));
}

static void nests_of_kernels(void) {
  static double a[Side][Side], b[Side][Side], product[Side][Side];
  static float scaled[Side][Side], left[Side][Side];
  int i, j;
  for (i = 0; i < Side; i++)
    for (j = 0; j < Side; j++) {
      const volatile double rounded = (a[i][j] = 1.0 / (i + 3)) * (1.0 / (j + 7));
      const volatile float narrow = (scaled[i][j] = 1.0F / (float)(i + j + 3)) * 3.3F;
      b[i][j] = rounded, left[i][j] = narrow;
    }
  // Each product is rounded before the next nest takes it away again.
#pragma acc kernels copyin(a) copy(b, scaled, left) create(product)
  {
    for (i = 0; i < Side; i++)
      for (j = 0; j < Side; j++) {
        product[i][j] = a[i][j] * (1.0 / (j + 7));
        scaled[i][j] *= 3.3F;
      }
    for (i = 0; i < Side; i++)
      for (j = 0; j < Side; j++) {
        b[i][j] -= product[i][j];
        left[i][j] -= scaled[i][j];
      }
  }
  CHECK_EACH(Side * Side, b[i / Side][i % Side] == 0 && left[i / Side][i % Side] == 0);
  CHECK(counted(&fused_launches, 1));
}

// The nest's rows are `pitch` apart, and the sum goes from `first` to `end`.
static void stencil_and_sum(int pitch, int first, int end, int fused) {
  int i, j, k, sum = 0, wanted = 0;
  int *from = pool, *to = pool + 2 * N;
  FILL(pool, 4 * N, i % 13);
  FILL(expected, 4 * N, pool[i]);
  for (k = 1; k < 4; k++)
    for (j = 1; j < 6; j++)
      for (i = 2; i < 11; i++)
        expected[2 * N + (k * 7 + j) * pitch + i] += pool[(k * 7 + j) * pitch + i + 1] * k - j;
  for (i = first; i < end; i++)
    wanted += expected[2 * N + i] * (i % 5);
  fused_launches = 0;
#pragma acc data copy(pool)
  {
#pragma acc parallel loop collapse(3) default(present)
    for (k = 1; k < 4; k++)
      for (j = 1; j < 6; j++)
        for (i = 2; i < 11; i++)
          to[(k * 7 + j) * pitch + i] += from[(k * 7 + j) * pitch + i + 1] * k - j;
#pragma acc parallel loop reduction(+:sum) default(present)
    for (i = first; i < end; i++)
      sum += to[i] * (i % 5);
  }
  CHECK(sum == wanted && counted(&fused_launches, fused));
  CHECK_EACH(4 * N, pool[i] == expected[i]);
}

int main(void) {
  for (int round = 0; round < 2; round++) {
    chains(0, N, 2 * N, 0, Steps);
    // Each loop is parallel, and the second overwrites what other iterations of the first read.
    // So only the last two are fused, as they are where the first is longer.
    chains(1, 2 * N, 0, 0, Steps);
    chains(0, N, 2 * N, 5, Steps);
    side_by_side(Side, Steps);
    side_by_side(Side + 5, 0);
    nests_of_kernels();
    stencil_and_sum(12, 0, N, 1);
    stencil_and_sum(9, 8 * 9 + 2, 26 * 9 + 11, 1);
    // The sum misses the nest's first or last element.
    stencil_and_sum(9, 8 * 9 + 3, N, 0);
    stencil_and_sum(9, 0, 26 * 9 + 10, 0);
    watch();
  }
  return verdict();
}
