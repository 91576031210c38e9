// A pointer in managed memory keeps its host address, so it cannot lead to a clause's copy.
// flags: -gpu=managed
// fails-with: 'grid->cells' is stored in managed memory
// no-kernel

#include <stdlib.h>

struct Grid {
  double *cells;
};

int main(void) {
  static double cells[100];
  struct Grid *grid = malloc(sizeof *grid);
  grid->cells = cells;
#pragma acc parallel loop copy(cells)
  for (int i = 0; i < 100; i++)
    grid->cells[i] = i;
  return cells[5] != 5;
}
