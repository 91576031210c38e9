// Lattice Boltzmann flow: short inner loops over a table of directions and a local array.

#include "../patterns.h"

static const int cx[DIRECTIONS] = VELOCITIES_X;
static const int cy[DIRECTIONS] = VELOCITIES_Y;
static const int cz[DIRECTIONS] = VELOCITIES_Z;

static void flow(int n, float *now, float *next) {
  for (int step = 0; step < PATTERN_STEPS; step++) {
#pragma acc parallel loop collapse(3) present(now[0:DIRECTIONS*n*n*n], next[0:DIRECTIONS*n*n*n])
    for (int z = 1; z < n - 1; z++) {
      for (int y = 1; y < n - 1; y++) {
        for (int x = 1; x < n - 1; x++) {
          float f[DIRECTIONS], density = 0, ux = 0, uy = 0, uz = 0;
          for (int q = 0; q < DIRECTIONS; q++) {
            f[q] = now[((q * n + z - cz[q]) * n + y - cy[q]) * n + x - cx[q]];
            density += f[q];
            ux += cx[q] * f[q];
            uy += cy[q] * f[q];
            uz += cz[q] * f[q];
          }
          ux /= density;
          uy /= density;
          uz /= density;
          for (int q = 0; q < DIRECTIONS; q++) {
            float along = 3 * (cx[q] * ux + cy[q] * uy + cz[q] * uz);
            float equilibrium =
                DIRECTION_WEIGHT(q) * density *
                (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy + uz * uz));
            next[((q * n + z) * n + y) * n + x] = f[q] + 0.6f * (equilibrium - f[q]);
          }
        }
      }
    }
    float *past = now;
    now = next;
    next = past;
  }
#pragma acc wait
}

int main(void) {
  int n = LATTICE_SIDE, size = DIRECTIONS * n * n * n;
  float *now = random_floats(size, 1), *next = random_floats(size, 2);
  stopwatch watch = {0};
#pragma acc enter data copyin(now[0:size], next[0:size])
  while (lap(&watch))
    flow(n, now, next);
#pragma acc exit data copyout(now[0:size]) delete(next[0:size])
  report(&watch, checksum_floats(now, size));
}
