// Conjugate gradients for a loaded membrane: six regions and two reductions in each step.

#include "../time_loops.h"

static void solve(int side, const double *load, double *height, double *residual, double *direction,
                  double *image) {
  const int cells = side * side;
  double norm = 0;
#pragma acc parallel loop reduction(+:norm) default(present)
  for (int at = 0; at < cells; at++) {
    height[at] = image[at] = 0;
    residual[at] = direction[at] = load[at];
    norm += load[at] * load[at];
  }
  for (int step = 0; step < SOLVER_STEPS && norm >= SOLVER_TOLERANCE; step++) {
#pragma acc parallel loop collapse(2) default(present)
    for (int y = 1; y < side - 1; y++)
      for (int x = 1; x < side - 1; x++) {
        const int at = y * side + x;
        image[at] = 4 * direction[at] - direction[at - 1] - direction[at + 1] -
                    direction[at - side] - direction[at + side];
      }
    double curvature = 0;
#pragma acc parallel loop reduction(+:curvature) default(present)
    for (int at = 0; at < cells; at++)
      curvature += direction[at] * image[at];
    const double length = norm / curvature, old_norm = norm;
#pragma acc parallel loop default(present)
    for (int at = 0; at < cells; at++)
      height[at] += length * direction[at];
#pragma acc parallel loop default(present)
    for (int at = 0; at < cells; at++)
      residual[at] -= length * image[at];
    norm = 0;
#pragma acc parallel loop reduction(+:norm) default(present)
    for (int at = 0; at < cells; at++)
      norm += residual[at] * residual[at];
    const double turn = norm / old_norm;
#pragma acc parallel loop default(present)
    for (int at = 0; at < cells; at++)
      direction[at] = residual[at] + turn * direction[at];
  }
}

int main(void) {
  int side = MEMBRANE_SIDE, cells = side * side;
  double *load = clamped_load(side), *work = allocate(4 * (size_t)cells, sizeof(double));
  stopwatch watch = {0};
#pragma acc enter data copyin(load[0:cells]) create(work[0:4 * cells])
  while (lap(&watch))
    solve(side, load, work, work + cells, work + 2 * cells, work + 3 * cells);
#pragma acc exit data copyout(work[0:4 * cells]) delete(load[0:cells])
  report(&watch, checksum_doubles(work, cells));
}
