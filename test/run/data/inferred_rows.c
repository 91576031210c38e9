// A table of pointers that no clause names brings its rows along, however they were allocated.
// env: ACC2CUDA_CHECK_IGNORE=stale

#include <stdlib.h>

enum { rows = 24, columns = 37 };

static void smooth(int n, int m, double **to, double **from) {
#pragma acc parallel loop
  for (int i = 1; i < n - 1; i++)
#pragma acc loop
    for (int j = 1; j < m - 1; j++)
      to[i][j] = from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1];
}

static int smoothsWrongly(double **to, double **from) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) {
      from[i][j] = i * 100 + j;
      to[i][j] = -1;
    }
  smooth(rows, columns, to, from);
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) {
      const int isInside = i > 0 && i < rows - 1 && j > 0 && j < columns - 1;
      if (to[i][j] != (isInside ? 4 * from[i][j] : -1) || from[i][j] != i * 100 + j)
        return 1;
    }
  return 0;
}

static int fillsTriangleWrongly(void) {
  long *triangle[rows];
  for (int i = 0; i < rows; i++)
    triangle[i] = calloc(i + 1, sizeof(long));
#pragma acc parallel loop
  for (int i = 0; i < rows; i++)
    for (int j = 0; j <= i; j++)
      triangle[i][j] += i + j;
  int isWrong = 0;
  for (int i = 0; i < rows; i++) {
    isWrong |= triangle[i][0] != i || triangle[i][i] != 2 * i;
    free(triangle[i]);
  }
  return isWrong;
}

int main(void) {
  static double block[2 * rows][columns];
  double *first[rows], *second[rows];
  for (int i = 0; i < rows; i++) {
    first[i] = block[i];
    second[i] = block[2 * rows - 1 - i];
  }
  if (smoothsWrongly(first, second))
    return 1;

  // Each row of one table lies between two of the other's.
  for (int i = 0; i < rows; i++) {
    first[i] = malloc(sizeof block[0]);
    second[i] = malloc(sizeof block[0]);
  }
  if (smoothsWrongly(first, second))
    return 2;

  // A row that is present keeps its own copy.
  double *const kept = first[3];
#pragma acc enter data copyin(kept[0:columns])
  kept[5] = -7;
  first[4][5] = -7;
  smooth(rows, columns, first, second);
  if (kept[5] != -7 || first[4][5] != 4 * 405)
    return 3;
#pragma acc exit data delete(kept[0:columns])
  return fillsTriangleWrongly() ? 4 : 0;
}
