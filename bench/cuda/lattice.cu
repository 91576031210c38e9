// The flow with a thread to a cell and the directions unrolled, so that the tables fold away.

#include "../patterns.h"
#include "baseline.h"

#include <utility>

/// A block takes one row of the lattice, from its aligned start.
__global__ void flow(int n, const float *__restrict__ now, float *__restrict__ next) {
  constexpr int cx[] = VELOCITIES_X, cy[] = VELOCITIES_Y, cz[] = VELOCITIES_Z;
  const int x = threadIdx.x, y = 1 + blockIdx.x, z = 1 + blockIdx.y;
  if (x < 1 || x >= n - 1)
    return;
  float f[DIRECTIONS], density = 0, ux = 0, uy = 0, uz = 0;
#pragma unroll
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
#pragma unroll
  for (int q = 0; q < DIRECTIONS; q++) {
    const float along = 3 * (cx[q] * ux + cy[q] * uy + cz[q] * uz);
    const float equilibrium =
        DIRECTION_WEIGHT(q) * density *
        (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy + uz * uz));
    next[((q * n + z) * n + y) * n + x] = f[q] + 0.6f * (equilibrium - f[q]);
  }
}

int main() {
  const int n = LATTICE_SIDE, size = DIRECTIONS * n * n * n;
  float *now = to_device(random_floats(size, 1), size);
  float *next = to_device(random_floats(size, 2), size);
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < PATTERN_STEPS; step++) {
      flow<<<dim3(n - 2, n - 2), n>>>(n, now, next);
      std::swap(now, next);
    }
    synchronize();
  }
  report(&watch, checksum_floats(to_host(now, size), size));
}
