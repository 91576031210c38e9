// A Jacobi solver that gives the upper rows to the device and the lower ones to OpenMP's threads.
//
// flags: -fopenmp

#include "plate.h"

static Row u[ROWS], next[ROWS];

int main(void) {
  const int split = first_row(3, 4);
  heat(u);
#pragma acc data copyin(u[0:split + 1]) create(next[1:split - 1])
  {
    for (int step = 0; step < STEPS; step++) {
      // The threads work while the device does.
      relax_strip(u, next, 1, split);
#pragma omp parallel for
      for (int y = split; y < ROWS - 1; y++)
        for (int x = 1; x < COLUMNS - 1; x++)
          next[y][x] = mean_around(u, y, x);
#pragma omp parallel for
      for (int y = split; y < ROWS - 1; y++)
        for (int x = 1; x < COLUMNS - 1; x++)
          u[y][x] = next[y][x];
#pragma acc update self(u[split - 1:1]) device(u[split:1]) wait
    }
#pragma acc update self(u[1:split - 1])
  }
  return check(u);
}
