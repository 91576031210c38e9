// Diffusion in an insulated room: four loops along the walls and a stencil, in each of many steps.

#include "../time_loops.h"

static void diffuse(int side, double *now, double *next) {
  const int last = side - 1;
  for (int step = 0; step < ROOM_STEPS; step++) {
#pragma acc parallel loop default(present)
    for (int x = 1; x < last; x++)
      now[x] = now[side + x];
#pragma acc parallel loop default(present)
    for (int x = 1; x < last; x++)
      now[last * side + x] = now[(last - 1) * side + x];
#pragma acc parallel loop default(present)
    for (int y = 1; y < last; y++)
      now[y * side] = now[y * side + 1];
#pragma acc parallel loop default(present)
    for (int y = 1; y < last; y++)
      now[y * side + last] = now[y * side + last - 1];
#pragma acc parallel loop collapse(2) default(present)
    for (int y = 1; y < last; y++)
      for (int x = 1; x < last; x++) {
        const int at = y * side + x;
        next[at] =
            0.6 * now[at] + 0.1 * (now[at - 1] + now[at + 1] + now[at - side] + now[at + side]);
      }
    double *const older = now;
    now = next;
    next = older;
  }
}

int main(void) {
  int side = ROOM_SIDE, cells = side * side;
  double *now = random_doubles(cells, 1), *next = random_doubles(cells, 2);
  stopwatch watch = {0};
#pragma acc enter data copyin(now[0:cells], next[0:cells])
  while (lap(&watch))
    diffuse(side, now, next);
#pragma acc exit data copyout(now[0:cells]) delete(next[0:cells])
  report(&watch, checksum_doubles(now, cells));
}
