// The faster forms of a kernel give the plain form's results, on both sides of their conditions.

#include "../check.h"

#include <stdlib.h>

static void product(int rows, int columns, int depth, const float *a, const float *b, float *c) {
  float sum;
#pragma acc parallel loop collapse(2) copyin(a[0:rows * depth], b[0:depth * columns]) copyout(c[0:rows * columns])
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) {
      int k;
      sum = (float)i;
      for (k = 0; k < depth; k++)
        sum += a[i * depth + k] * b[k * columns + j];
      c[i * columns + j] = sum;
    }
}

static void check_product(int rows, int columns, int depth) {
  float *a = malloc(sizeof *a * rows * depth), *b = malloc(sizeof *b * depth * columns);
  float *c = malloc(sizeof *c * rows * columns);
  FILL(a, rows * depth, i / depth % 7);
  FILL(b, depth * columns, i % columns % 5);
  product(rows, columns, depth, a, b, c);
  CHECK_EACH(rows * columns,
             (int)c[i] == i / columns + depth * (i / columns % 7) * (i % columns % 5));
  free(a), free(b), free(c);
}

// The outputs' variables keep their scopes.
static void check_scopes(void) {
  enum { Rows = 259, Columns = 517, Depth = 7 };
  static int a[Rows][Depth], b[Depth][Columns], hidden[Rows][Columns], nested[Rows][Columns];
  for (int k = 0; k < Depth; k++) {
    FILL(b[k], Columns, 1);
    for (int i = 0; i < Rows; i++)
      a[i][k] = 1;
  }
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < Rows; i++)
    for (int j = 0; j < Columns; j++) {
      int k = i + j, sum = 0;
      for (int k = 0; k < Depth; k++)
        sum += a[i][k] * b[k][j];
      hidden[i][j] = sum + k;
    }
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < Rows; i++)
    for (int j = 0; j < Columns; j++) {
      int sum = j;
      if (i > 0) {
        const int more = i;
        sum += more;
      }
      for (int k = 0; k < Depth; k++)
        sum += a[i][k] * b[k][j];
      nested[i][j] = sum;
    }
  CHECK_EACH(Rows * Columns, hidden[i / Columns][i % Columns] == Depth + i / Columns + i % Columns);
  CHECK_EACH(Rows * Columns, nested[i / Columns][i % Columns] == Depth + i / Columns + i % Columns);
}

static void count(int n, const int *keys, int bins, int *counts) {
#pragma acc parallel loop copyin(keys[0:n]) copy(counts[0:bins])
  for (int i = 0; i < n; i++) {
#pragma acc atomic update
    counts[keys[i]] += 2;
  }
}

static void check_counts(int bins) {
  const int n = 3 * bins;
  int *keys = malloc(sizeof *keys * n), *counts = malloc(sizeof *counts * bins);
  FILL(keys, n, i % bins);
  FILL(counts, bins, i);
  count(n, keys, bins, counts);
  CHECK_EACH(bins, counts[i] == i + 6);
  free(keys), free(counts);
}

// Each iteration reads its own counter back under another name, so none may be held up.
static void count_and_look(int n, int *counts, const int *alias, int *seen) {
#pragma acc parallel loop copy(counts[0:n]) present(alias[0:n]) copyout(seen[0:n])
  for (int i = 0; i < n; i++) {
#pragma acc atomic update
    counts[i]++;
    seen[i] = alias[i];
  }
}

// The lanes of a row follow its average length, from 2 up to 32.
static void check_ragged_rows(int rows, int longest) {
  int *start = malloc(sizeof *start * (rows + 1)), *sums = malloc(sizeof *sums * rows);
  start[0] = 0;
  FILL(start + 1, rows, start[i] + i % (longest + 1));
  const int n = start[rows];
  int *values = malloc(sizeof *values * n);
  for (int row = 0; row < rows; row++)
    FILL(values + start[row], start[row + 1] - start[row], i + 1);
#pragma acc parallel loop copyin(start[0:rows + 1], values[0:n]) copyout(sums[0:rows])
  for (int row = 0; row < rows; row++) {
    int sum = 0;
#pragma acc loop vector reduction(+:sum)
    for (int k = start[row]; k < start[row + 1]; k++)
      sum += values[k];
    sums[row] = sum;
  }
  CHECK_EACH(rows, sums[i] == i % (longest + 1) * (i % (longest + 1) + 1) / 2);
  free(start), free(sums), free(values);
}

static void add_ranks(int n, const int *keys, int *ranks) {
#pragma acc parallel loop present(keys[0:n], ranks[0:n])
  for (int i = 0; i < n; i++) {
    int smaller = 0;
#pragma acc loop seq
    for (int j = 0; j < n; j++)
      smaller += keys[j] < keys[i];
    ranks[i] += smaller;
  }
}

static int total(int n, const int *ranks) {
  int sum = 0;
#pragma acc parallel loop reduction(+:sum) present(ranks[0:n])
  for (int i = 0; i < n; i++)
    sum += ranks[i];
  return sum;
}

// The inner loop is unrolled, and the host waits only for the results of reductions.
static void check_ranks(int n) {
  int keys[77], ranks[77] = {0}, totals = 0;
  FILL(keys, n, -i);
#pragma acc data copyin(keys[0:n]) copy(ranks[0:n])
  for (int round = 0; round < 3; round++) {
    add_ranks(n, keys, ranks);
    totals += total(n, ranks);
  }
  CHECK(totals == (1 + 2 + 3) * n * (n - 1) / 2);
  CHECK_EACH(n, ranks[i] == 3 * (n - 1 - i));
}

int main(void) {
  check_product(771, 803, 3); // batched, with ragged edges
  check_product(9, 5, 4);
  check_counts(100); // gathered
  check_counts(5000);
  check_ragged_rows(333, 3);
  check_ragged_rows(333, 50);
  check_ragged_rows(333, 300);
  check_ranks(5);
  check_ranks(77);

  int counts[50] = {0}, seen[50];
  count_and_look(50, counts, counts, seen);
  CHECK_EACH(50, counts[i] == 1 && seen[i] == 1);
  check_scopes();
  return verdict();
}
