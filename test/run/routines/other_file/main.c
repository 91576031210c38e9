// Routines and declared data that another file defines.

#include "../../check.h"
#include "material.h"

enum { ROWS = 4, N = 60 };

int main(void) {
  double masses[ROWS][N];
  density = 2.5;
#pragma acc update device(density)
#pragma acc parallel loop gang copyout(masses)
  for (int row = 0; row < ROWS; row++)
    fill(masses[row], N, mass_of(row) + density);
  CHECK_EACH(ROWS * N, masses[i / N][i % N] == 2.5 * (i / N + 1));
  return verdict();
}
