// Host code that only GCC understands stands beside regions, and in the functions that hold them.
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#ifndef __clang__
constexpr double RootOfNine = sqrt(9.0);
#else
constexpr double RootOfNine = 3;
#endif

static double scaled(double x) { return RootOfNine * x; }

static void intrinsics_beside_region() {
#if defined(__SSE2__) && !defined(__clang__)
  const auto low = _mm_cvtsi128_si64x(_mm_set_epi64x(9, 1LL << 40));
  const auto root = _mm_cvtsd_f64(__builtin_ia32_sqrtsd(_mm_set_sd(6.25)));
#else
  const long long low = 1LL << 40;
  const double root = 2.5;
#endif
  double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < 10; i++)
    sum += low + scaled(root);
  assert(sum == 10 * ((1LL << 40) + 7.5));
}

#ifndef __clang__
template <class Number> static void rows_of_flat_buffer(int rows, int columns) {
  Number *flat = (Number *)calloc(2 * rows * columns, sizeof(Number));
  for (int half = 0; half < 2; half++) {
    Number(*grid)[columns] = reinterpret_cast<Number(*)[columns]>(flat + half * rows * columns);
#pragma acc parallel loop collapse(2) copy(grid[0:rows][0:columns])
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < columns; j++)
        grid[i][j] += (half * rows + i) * columns + j;
  }
  for (int i = 0; i < 2 * rows * columns; i++)
    assert(flat[i] == i);
  free(flat);
}

// Clang cannot read the statements that alone use `total` and change `step`.
static void unread_statements_see_results(int n) {
  double total = 0, seen = 0;
  int step = 1;
  int (*cube)[n][n];
  cube = (int (*)[n][n])calloc(n * n * n, sizeof(int));
  auto plane = cube[1];
  for (int round = 0; round < 4; round++) {
    total = 0;
#pragma acc parallel loop reduction(+ : total)
    for (int i = 0; i < 100; i++)
      total += step;
    double copies[n] = {total, (double)step++};
    seen += copies[0];
    plane[1][1] += copies[1];
  }
  assert(seen == 1000 && cube[1][1][1] == 10);
  free(cube);
}
#endif

int main() {
  intrinsics_beside_region();
#ifndef __clang__
  rows_of_flat_buffer<float>(6, 10);
  rows_of_flat_buffer<long>(3, 7);
  unread_statements_see_results(3);
#endif
}
