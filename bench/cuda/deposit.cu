// The deposit into a grid in shared memory, which each block adds to the real one at its end.

#include "../patterns.h"
#include "baseline.h"

__global__ void deposit(int n, const double *__restrict__ place, const double *__restrict__ charge,
                        double *grid) {
  __shared__ double of_block[CELLS + 1];
  for (int cell = threadIdx.x; cell <= CELLS; cell += blockDim.x)
    of_block[cell] = 0;
  __syncthreads();
  for (int p = global_x(); p < n; p += gridDim.x * blockDim.x) {
    const double x = place[p] * CELLS;
    const int cell = static_cast<int>(x);
    atomicAdd(&of_block[cell], charge[p] * (cell + 1 - x));
    atomicAdd(&of_block[cell + 1], charge[p] * (x - cell));
  }
  __syncthreads();
  for (int cell = threadIdx.x; cell <= CELLS; cell += blockDim.x)
    atomicAdd(&grid[cell], of_block[cell]);
}

int main() {
  const int n = PARTICLES, blocks = 8 * multiprocessors();
  const double *place = to_device(random_doubles(n, 1), n);
  const double *charge = to_device(random_doubles(n, 2), n);
  double *grid = to_device(random_doubles(CELLS + 1, 3), CELLS + 1);
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < PATTERN_STEPS; step++)
      deposit<<<blocks, BLOCK>>>(n, place, charge, grid);
    synchronize();
  }
  report(&watch, checksum_doubles(to_host(grid, CELLS + 1), CELLS + 1));
}
