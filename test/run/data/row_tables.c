// A table of row pointers is mapped with its rows, and the host's pointers survive the copy back.
// env: ACC2CUDA_CHECK_IGNORE=stale

#include "../check.h"
#include <openacc.h>
#include <stdlib.h>

enum { ROWS = 12, COLUMNS = 40 };

static void separate_rows(void) {
  int **table = malloc(ROWS * sizeof *table), *rows[ROWS];
  FILL(table, ROWS, rows[i] = calloc(COLUMNS, sizeof(int)));
  FILL(table[3], COLUMNS, 1000);
#pragma acc parallel loop collapse(2) copy(table[0:ROWS][0:COLUMNS])
  for (int y = 0; y < ROWS; y++)
    for (int x = 0; x < COLUMNS; x++)
      table[y][x] += y * x;
  CHECK_EACH(ROWS, table[i] == rows[i] && !acc_is_present(rows[i], sizeof(int)));
  CHECK_EACH(ROWS, table[i][7] == 7 * i + (i == 3 ? 1000 : 0));
  for (int y = 0; y < ROWS; y++)
    free(rows[y]);
  free(table);
}

static void rows_of_one_block(void) {
  int block[ROWS * COLUMNS] = {0}, *table[ROWS];
  FILL(table, ROWS, block + i * COLUMNS);
#pragma acc enter data copyin(table[0:ROWS][0:COLUMNS])
#pragma acc parallel loop present(table[0:ROWS][0:COLUMNS])
  for (int y = 0; y < ROWS; y++)
    for (int x = 0; x < COLUMNS; x++)
      table[y][x] = 1;
#pragma acc update self(table[2:1][5:3])
  CHECK_EACH(ROWS * COLUMNS, block[i] == (i >= 2 * COLUMNS + 5 && i < 2 * COLUMNS + 8));
#pragma acc exit data copyout(table[0:ROWS][0:COLUMNS])
  CHECK_EACH(ROWS * COLUMNS, block[i] == 1);
  CHECK_EACH(ROWS, table[i] == block + i * COLUMNS);
}

static void a_pointer_to_rows(void) {
  int (*grid)[COLUMNS] = calloc(ROWS, sizeof *grid);
#pragma acc parallel loop copy(grid[1:ROWS-1][0:COLUMNS])
  for (int y = 1; y < ROWS; y++)
    grid[y][y] += y;
  CHECK_EACH(ROWS, grid[i][i] == i);
  free(grid);
}

int main(void) {
  separate_rows();
  rows_of_one_block();
  a_pointer_to_rows();
  return verdict();
}
