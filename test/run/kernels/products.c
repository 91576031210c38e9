// Each spelling of a matrix product gives the same results in a register tile, up to its ragged
// edges.

#include "../check.h"

#include <stdlib.h>

enum { Rows = 515, Columns = 1030, Size = Rows * Columns, Planes = 2, Deepest = 5 };

static int a[Rows * Deepest], b[Deepest * Columns], c[Planes * Size];

static int expected(int at, int depth) {
  int sum = 0;
  for (int k = 0; k < depth; k++)
    sum += a[at / Columns * Deepest + k] * b[k * Columns + at % Columns];
  return sum;
}

#define TERM (x[i * Deepest + k] * y[k * Columns + j])

static void in_place(int depth, const int *x, const int *y, int *z) {
#pragma acc parallel loop collapse(2) copyin(x[0:Rows * Deepest], y[0:Deepest * Columns]) copy(z[0:Size])
  for (int i = 0; i < Rows; i++)
    for (int j = 0; j < Columns; j++) {
      const int at = i * Columns + j;
      z[at] *= 2;
      for (int k = 0; k < depth; k++)
        z[at] += TERM;
      z[at] += 1;
    }
}

// With no terms, there need be no results either.
static void only_adding(int depth, const int *x, const int *y, int *z) {
#pragma acc parallel loop tile(32, 32) copyin(x[0:Rows * Deepest], y[0:Deepest * Columns]) copy(z[0:depth > 0 ? Size : 0])
  for (int i = 0; i < Rows; i++)
    for (int j = 0; j < Columns; j++)
      for (int k = 0; k < depth; k++)
        z[i * Columns + j] += TERM;
}

// Each term reads the running sum by another name.
static void watching(int depth, const int *x, const int *y, int *z, const int *same) {
#pragma acc parallel loop collapse(2) copyin(x[0:Rows * Deepest], y[0:Deepest * Columns]) copy(z[0:Size]) present(same)
  for (int i = 0; i < Rows; i++)
    for (int j = 0; j < Columns; j++)
      for (int k = 0; k < depth; k++)
        z[i * Columns + j] += same[i * Columns + j] + 0 * TERM;
}

static long batched(int depth, const int *x, const int *y, int *z) {
  long total = 0;
#pragma acc parallel loop collapse(3) reduction(+:total) copyin(x[0:Rows * Deepest], y[0:Deepest * Columns]) copyout(z[0:Planes * Size])
  for (int plane = 0; plane < Planes; plane++)
    for (int i = 0; i < Rows; i++)
      for (int j = 0; j < Columns; j++) {
        int sum = plane;
        for (int k = 0; k < depth; k++) {
          const int value = TERM;
          sum += value;
        }
        {
          const int value = sum;
          z[plane * Size + i * Columns + j] = value;
          total += value;
        }
      }
  return total;
}

int main(void) {
  FILL(a, Rows * Deepest, i % 7);
  FILL(b, Deepest * Columns, i % 11);
  FILL(c, Size, i % 3);
  in_place(Deepest, a, b, c);
  CHECK_EACH(Size, c[i] == i % 3 * 2 + expected(i, Deepest) + 1);

  FILL(c, Size, 4);
  only_adding(2, a, b, c);
  CHECK_EACH(Size, c[i] == 4 + expected(i, 2));
  only_adding(0, a, b, NULL);

  FILL(c, Size, i % 5);
#pragma acc data copy(c)
  watching(3, a, b, c, c);
  CHECK_EACH(Size, c[i] == i % 5 * 8);

  long total = batched(3, a, b, c);
  CHECK_EACH(Planes * Size, c[i] == i / Size + expected(i % Size, 3));
  for (int i = 0; i < Planes * Size; i++)
    total -= c[i];
  CHECK(total == 0);
  return verdict();
}
