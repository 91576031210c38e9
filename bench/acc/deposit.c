// Particles share their charge between two points of a small grid: floating-point atomics.

#include "../patterns.h"

static void deposit(int n, int cells, const double *place, const double *charge, double *grid) {
  for (int step = 0; step < PATTERN_STEPS; step++) {
#pragma acc parallel loop present(place[0:n], charge[0:n], grid[0:cells+1])
    for (int p = 0; p < n; p++) {
      double x = place[p] * cells;
      int cell = (int)x;
#pragma acc atomic update
      grid[cell] += charge[p] * (cell + 1 - x);
#pragma acc atomic update
      grid[cell + 1] += charge[p] * (x - cell);
    }
  }
#pragma acc wait
}

int main(void) {
  int n = PARTICLES;
  double *place = random_doubles(n, 1), *charge = random_doubles(n, 2);
  double *grid = random_doubles(CELLS + 1, 3);
  stopwatch watch = {0};
#pragma acc enter data copyin(place[0:n], charge[0:n], grid[0:CELLS+1])
  while (lap(&watch))
    deposit(n, CELLS, place, charge, grid);
#pragma acc exit data copyout(grid[0:CELLS+1]) delete(place[0:n], charge[0:n])
  report(&watch, checksum_doubles(grid, CELLS + 1));
}
