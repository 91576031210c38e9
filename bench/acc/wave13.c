// A 13-point stencil in three dimensions, collapsed into one loop.

#include "../workload.h"

static void propagate(int nx, int ny, int nz, const double *restrict past, const double *restrict u,
                      double *restrict next) {
  int n = nx * ny * nz, row = nx, plane = nx * ny;
  for (int step = 0; step < WAVE_STEPS; step++) {
#pragma acc parallel loop collapse(3) present(past[0:n], u[0:n], next[0:n])
    for (int z = 2; z < nz - 2; z++) {
      for (int y = 2; y < ny - 2; y++) {
        for (int x = 2; x < nx - 2; x++) {
          int at = z * plane + y * row + x;
          next[at] = 0.5 * u[at] - past[at] +
                     0.1 * (u[at + 1] + u[at - 1] + u[at + row] + u[at - row] + u[at + plane] +
                            u[at - plane]) +
                     0.05 * (u[at + 2] + u[at - 2] + u[at + 2 * row] + u[at - 2 * row] +
                             u[at + 2 * plane] + u[at - 2 * plane]);
        }
      }
    }
  }
}

int main(void) {
  int n = WAVE_NX * WAVE_NY * WAVE_NZ;
  double *past = random_doubles(n, 1), *u = random_doubles(n, 2), *next = random_doubles(n, 3);
  stopwatch watch = {0};
#pragma acc enter data copyin(past[0:n], u[0:n], next[0:n])
  while (lap(&watch))
    propagate(WAVE_NX, WAVE_NY, WAVE_NZ, past, u, next);
#pragma acc exit data copyout(next[0:n]) delete(past[0:n], u[0:n])
  report(&watch, checksum_doubles(next, n));
}
