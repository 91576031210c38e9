// A member that was mapped by its address alone cannot stand for its struct.
// fails-with: 'grid' is only partly present
// no-kernel

#include <openacc.h>

int main(void) {
  struct {
    int scale;
    int values[8];
  } grid = {2, {0}};
  acc_copyin(grid.values, sizeof grid.values);
#pragma acc parallel loop
  for (int i = 0; i < 8; i++)
    grid.values[i] = grid.scale;
  return 0;
}
