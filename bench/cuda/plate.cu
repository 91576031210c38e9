// The heated plate in two kernels a step, with one wait for the largest change.

#include "baseline.h"

constexpr int ROWS = 4;
constexpr int WIDTH = PLATE_SIDE + 2;

template <typename Visit> __device__ void for_my_cells(Visit visit) {
  const int j = global_x() + 1;
#pragma unroll
  for (int row = 0; row < ROWS; row++)
    if (const int i = blockIdx.y * ROWS + row + 1; i <= PLATE_SIDE && j <= PLATE_SIDE)
      visit(i * WIDTH + j);
}

__global__ void average(double *__restrict__ now, const double *__restrict__ before) {
  for_my_cells([&](int at) {
    now[at] = 0.25 * (before[at + WIDTH] + before[at - WIDTH] + before[at + 1] + before[at - 1]);
  });
}

__global__ void accept(const double *__restrict__ now, double *__restrict__ before,
                       double *largest) {
  double change = 0;
  for_my_cells([&](int at) {
    change = fmax(fabs(now[at] - before[at]), change);
    before[at] = now[at];
  });
  reduce_block<Max>(largest, change);
}

int main() {
  constexpr int cells = WIDTH * WIDTH;
  static double start[cells];
  heat_edges(start);
  double *before = to_device(start, cells), *now = on_device<double>(cells);
  const dim3 grid(ceil_div(PLATE_SIDE, BLOCK), ceil_div(PLATE_SIDE, ROWS));
  Result<double> largest;
  double change = 0;
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < PLATE_STEPS; step++) {
      average<<<grid, BLOCK>>>(now, before);
      accept<<<grid, BLOCK>>>(now, before, largest.zeroed());
      change = largest.read();
    }
  }
  report(&watch, change * checksum_doubles(to_host(before, cells), cells));
}
