// No optimisation misses a write that reaches an array by another name.

#include "../check.h"

enum { N = 200 };

static double table[N][N];
static int counts[N];

static void fill(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      table[i][j] = j == 0 ? 2 : 6;
}

static void check_divided(void) { CHECK_EACH(N * N, table[i / N][i % N] == (i % N == 0 ? 1 : 3)); }

static void divide(int i, int j, double by) { table[i][j] /= by; }

static double first_of(int i) { return table[i][0]; }

static void divide_by_copy(double *restrict a) {
  double *same = a;
#pragma acc parallel loop gang copy(a[0 : N * N])
  for (int i = 0; i < N; i++) {
    const double pivot = a[i * N];
#pragma acc loop vector
    for (int j = 0; j < N; j++)
      same[i * N + j] /= pivot;
  }
}

// Each row's pivot is read before any of the row is changed.
static void pivots(void) {
  fill();
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    const double pivot = table[i][0];
    for (int j = 0; j < N; j++)
      divide(i, j, pivot);
  }
  check_divided();

  fill();
  double (*rows)[N] = table;
#pragma acc parallel loop gang copy(table)
  for (int i = 0; i < N; i++) {
    const double pivot = first_of(i);
#pragma acc loop vector
    for (int j = 0; j < N; j++)
      rows[i][j] /= pivot;
  }
  check_divided();

  fill();
  divide_by_copy(table[0]);
  check_divided();
}

// A row's test is made before any of the row is changed.
static void guards(void) {
  fill();
  double *flat = table[0];
#pragma acc parallel loop gang copy(table)
  for (int i = 0; i < N; i++)
    if (table[i][0] == 2) {
#pragma acc loop vector
      for (int j = 0; j < N; j++)
        flat[i * N + j] /= 2;
    }
  check_divided();
}

static void bump(int i) { counts[i] += 1; }

static void cached(int *restrict a, int *seen) {
  int *same = a;
#pragma acc parallel loop copy(a[0 : N]) copyout(seen[0 : N])
  for (int i = 0; i < N; i++) {
#pragma acc cache(a[i : 1])
    same[i] += 1;
    seen[i] = a[i];
  }
#pragma acc parallel loop copy(counts, seen[0 : N])
  for (int i = 0; i < N; i++) {
#pragma acc cache(counts[i : 1])
    bump(i);
    seen[i] += counts[i];
  }
}

static void gathered(int *restrict a, int *seen) {
  const int *same = a;
#pragma acc parallel loop copy(a[0 : N]) copyout(seen[0 : N])
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    a[i] += 5;
#pragma acc atomic read
    seen[i] = same[i];
  }
}

int main(void) {
  int seen[N];
  pivots();
  guards();
  cached(counts, seen);
  CHECK_EACH(N, seen[i] == 3);
  gathered(counts, seen);
  CHECK_EACH(N, seen[i] == 7);
  return verdict();
}
