// The 13-point stencil, with several planes a thread so that their loads are shared.

#include "baseline.h"

constexpr int PLANES = 4;

__global__ void propagate(int nx, int ny, int nz, const double *__restrict__ past,
                          const double *__restrict__ u, double *__restrict__ next) {
  const int x = global_x(), y = blockIdx.y * blockDim.y + threadIdx.y, row = nx, plane = nx * ny;
  if (x < 2 || x >= nx - 2 || y < 2 || y >= ny - 2)
    return;
#pragma unroll
  for (int mine = 0; mine < PLANES; mine++) {
    const int z = 2 + blockIdx.z * PLANES + mine, at = z * plane + y * row + x;
    const auto ring = [&](int far) {
      return u[at + far] + u[at - far] + u[at + far * row] + u[at - far * row] +
             u[at + far * plane] + u[at - far * plane];
    };
    if (z < nz - 2)
      next[at] = 0.5 * u[at] - past[at] + 0.1 * ring(1) + 0.05 * ring(2);
  }
}

int main() {
  const int n = WAVE_NX * WAVE_NY * WAVE_NZ;
  const double *past = to_device(random_doubles(n, 1), n), *u = to_device(random_doubles(n, 2), n);
  double *next = to_device(random_doubles(n, 3), n);
  const dim3 block(64, 4);
  const dim3 grid(ceil_div(WAVE_NX, block.x), ceil_div(WAVE_NY, block.y),
                  ceil_div(WAVE_NZ - 4, PLANES));
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < WAVE_STEPS; step++) {
      propagate<<<grid, block>>>(WAVE_NX, WAVE_NY, WAVE_NZ, past, u, next);
      synchronize();
    }
  }
  report(&watch, checksum_doubles(to_host(next, n), n));
}
