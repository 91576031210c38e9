// Jacobi's method on a small grid, as a `kernels` block in a loop that tests the largest change.

#include "../time_loops.h"

#include <math.h>

static void relax(int side, double *restrict now, double *restrict next) {
  double change = 1;
  int step = 0;
  while (change > SOLVER_TOLERANCE && step < ROOM_STEPS) {
    change = 0;
#pragma acc kernels default(present)
    {
      for (int y = 1; y < side - 1; y++)
        for (int x = 1; x < side - 1; x++) {
          const int at = y * side + x;
          next[at] = 0.25 * (now[at - 1] + now[at + 1] + now[at - side] + now[at + side]);
          change = fmax(change, fabs(next[at] - now[at]));
        }
      for (int y = 1; y < side - 1; y++)
        for (int x = 1; x < side - 1; x++)
          now[y * side + x] = next[y * side + x];
    }
    step++;
  }
}

int main(void) {
  int side = MEMBRANE_SIDE, cells = side * side;
  double *now = random_doubles(cells, 1), *next = random_doubles(cells, 1);
  stopwatch watch = {0};
#pragma acc enter data copyin(now[0:cells], next[0:cells])
  while (lap(&watch))
    relax(side, now, next);
#pragma acc exit data copyout(now[0:cells]) delete(next[0:cells])
  report(&watch, checksum_doubles(now, cells));
}
