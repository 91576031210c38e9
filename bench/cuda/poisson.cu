// The baseline of both Poisson solvers: aligned columns across threads, several rows to each.

#include "baseline.h"

constexpr int SWEEP_ROWS = 8;
constexpr int COPY_ROWS = 4;

__device__ bool is_interior(int n, int x, int y) {
  return x >= 1 && x < n - 1 && y >= 1 && y < n - 1;
}

__global__ void sweep(int n, const double *__restrict__ u, double *__restrict__ next,
                      const double *__restrict__ f, double *largest) {
  const int x = global_x();
  double change = 0;
#pragma unroll
  for (int row = 0; row < SWEEP_ROWS; row++) {
    const int y = blockIdx.y * SWEEP_ROWS + row, at = y * n + x;
    if (is_interior(n, x, y)) {
      next[at] = -0.25 * (f[at] - (u[at + 1] + u[at - 1] + u[at - n] + u[at + n]));
      change = fmax(change, fabs(next[at] - u[at]));
    }
  }
  reduce_block<Max>(largest, change);
}

__global__ void copy_interior(int n, double *__restrict__ u, const double *__restrict__ next) {
  const int x = global_x();
#pragma unroll
  for (int row = 0; row < COPY_ROWS; row++)
    if (const int y = blockIdx.y * COPY_ROWS + row; is_interior(n, x, y))
      u[y * n + x] = next[y * n + x];
}

/// Makes two opposite edges periodic, given the strides along and across them.
__global__ void wrap(int n, double *u, int along, int across) {
  if (const int i = global_x() + 1; i < n - 1) {
    double *line = u + i * along;
    line[0] = line[(n - 2) * across];
    line[(n - 1) * across] = line[across];
  }
}

int main() {
  const int n = POISSON_SIDE, cells = n * n, columns = ceil_div(n, BLOCK);
  double *u = to_device(random_doubles(cells, 1), cells), *next = on_device<double>(cells);
  const double *f = to_device(random_doubles(cells, 3), cells);
  Result<double> largest;
  double change = 0;
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < POISSON_STEPS; step++) {
      sweep<<<dim3(columns, ceil_div(n, SWEEP_ROWS)), BLOCK>>>(n, u, next, f, largest.zeroed());
      change = largest.read();
      copy_interior<<<dim3(columns, ceil_div(n, COPY_ROWS)), BLOCK>>>(n, u, next);
      wrap<<<ceil_div(n, 128), 128>>>(n, u, 1, n);
      wrap<<<ceil_div(n, 128), 128>>>(n, u, n, 1);
    }
    synchronize();
  }
  report(&watch, change * checksum_doubles(to_host(u, cells), cells));
}
