// Routines with loops of their own at each level, called from the level above and from the host.

#include "../check.h"

enum { X = 4, Y = 5, Z = 70, CELLS = X * Y * Z };

#pragma acc routine seq
static int next(int value) { return value + 1; }

#pragma acc routine vector
static void advance_row(int *row, int *calls) {
  *calls += 1;
#pragma acc loop vector
  for (int z = 0; z < Z; z++)
    row[z] = next(row[z]);
}

#pragma acc routine worker
static void advance_plane(int *plane, int *calls) {
#pragma acc loop worker
  for (int y = 0; y < Y; y++)
    advance_row(plane + y * Z, calls + y);
}

#pragma acc routine gang
static void advance_all(int *cells, int *calls) {
#pragma acc loop gang
  for (int x = 0; x < X; x++)
    advance_plane(cells + x * Y * Z, calls + x * Y);
}

#pragma acc routine vector
static int sum_of(const int *row) {
  int sum = 0;
#pragma acc loop vector reduction(+:sum)
  for (int z = 0; z < Z; z++)
    sum += row[z];
  return sum;
}

static void from_each_level(void) {
  int cells[CELLS] = {0}, calls[X * Y] = {0};
#pragma acc parallel num_gangs(3) num_workers(2) copy(cells, calls)
  advance_all(cells, calls);
  CHECK_EACH(CELLS, cells[i] == 1 && calls[i / Z] == 1);
#pragma acc parallel loop gang copy(cells, calls)
  for (int x = 0; x < X; x++)
    advance_plane(cells + x * Y * Z, calls + x * Y);
  CHECK_EACH(CELLS, cells[i] == 2 && calls[i / Z] == 2);
#pragma acc parallel loop copy(cells, calls)
  for (int row = 0; row < X * Y; row++)
    advance_row(cells + row * Z, calls + row);
  CHECK_EACH(CELLS, cells[i] == 3 && calls[i / Z] == 3);
  advance_all(cells, calls);
  CHECK_EACH(CELLS, cells[i] == 4 && calls[i / Z] == 4);
}

static void a_result_from_a_reduction(void) {
  int cells[CELLS], sums[X * Y] = {0};
  FILL(cells, CELLS, i / Z);
#pragma acc parallel loop gang worker copyin(cells) copy(sums)
  for (int row = 0; row < X * Y; row++)
    sums[row] += sum_of(cells + row * Z);
  CHECK_EACH(X * Y, sums[i] == i * Z);
}

int main(void) {
  from_each_level();
  a_result_from_a_reduction();
  return verdict();
}
