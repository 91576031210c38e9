// A heated plate with bare `kernels`: the parallelism and the reduction are ours to find.

#include "../workload.h"

static double now[PLATE_SIDE + 2][PLATE_SIDE + 2], before[PLATE_SIDE + 2][PLATE_SIDE + 2];

static double relax(void) {
  double change = 0;
  int i, j;
  for (int step = 0; step < PLATE_STEPS; step++) {
#pragma acc kernels
    for (i = 1; i <= PLATE_SIDE; i++)
      for (j = 1; j <= PLATE_SIDE; j++)
        now[i][j] =
            0.25 * (before[i + 1][j] + before[i - 1][j] + before[i][j + 1] + before[i][j - 1]);

    change = 0;
#pragma acc kernels
    for (i = 1; i <= PLATE_SIDE; i++) {
      for (j = 1; j <= PLATE_SIDE; j++) {
        change = fmax(fabs(now[i][j] - before[i][j]), change);
        before[i][j] = now[i][j];
      }
    }
  }
  return change;
}

int main(void) {
  double change = 0;
  stopwatch watch = {0};
  heat_edges((double *)before);
#pragma acc enter data copyin(before) create(now)
  while (lap(&watch))
    change = relax();
#pragma acc exit data copyout(before) delete(now)
  report(&watch, change * checksum_doubles((double *)before, sizeof before / sizeof(double)));
}
