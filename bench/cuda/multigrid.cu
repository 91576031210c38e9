// A cycle is one graph, in which each residual is found where it is coarsened. The host tests the
// norm after each.

#include "../time_loops.h"
#include "baseline.h"

struct Level {
  int side;
  double *height, *load, *spare;
};

__device__ double around(const double *u, int at, int side) {
  return u[at - 1] + u[at + 1] + u[at - side] + u[at + side];
}

__device__ double residual(const Level &grid, int at) {
  return grid.load[at] - 4 * grid.height[at] + around(grid.height, at, grid.side);
}

struct Cell {
  int x, y;
  __device__ bool is_inside(int side) const { return x < side - 1 && y < side - 1; }
};

__device__ Cell my_cell() {
  return {global_x() + 1, static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y) + 1};
}

__global__ void sweep(int side, const double *__restrict__ load, const double *__restrict__ from,
                      double *__restrict__ to) {
  const Cell cell = my_cell();
  if (const int at = cell.y * side + cell.x; cell.is_inside(side))
    to[at] = 0.2 * (from[at] + load[at] + around(from, at, side));
}

__global__ void coarsen(Level fine, Level coarse) {
  const Cell cell = my_cell();
  if (!cell.is_inside(coarse.side))
    return;
  const int at = 2 * (cell.y * fine.side + cell.x);
  coarse.load[cell.y * coarse.side + cell.x] =
      2 * residual(fine, at) +
      0.5 * (residual(fine, at - 1) + residual(fine, at + 1) + residual(fine, at - fine.side) +
             residual(fine, at + fine.side));
  coarse.height[cell.y * coarse.side + cell.x] = 0;
}

__global__ void correct(int side, const double *__restrict__ coarse, double *__restrict__ height) {
  const auto [x, y] = my_cell();
  const int narrow = side / 2 + 1, below = y / 2 * narrow, above = (y + 1) / 2 * narrow;
  if (my_cell().is_inside(side))
    height[y * side + x] += 0.25 * (coarse[below + x / 2] + coarse[below + (x + 1) / 2] +
                                    coarse[above + x / 2] + coarse[above + (x + 1) / 2]);
}

__global__ void add_squares(Level grid, double *norm) {
  double sum = 0;
  for (int x = threadIdx.x + 1; x < grid.side - 1; x += BLOCK) {
    const double left = residual(grid, (blockIdx.x + 1) * grid.side + x);
    sum += left * left;
  }
  reduce_block<Sum>(norm, sum);
}

static void v_cycle(const Level *grids, int depth, cudaStream_t stream) {
  const dim3 block(64, 4);
  const auto blocks = [](const Level &of) {
    return dim3(ceil_div(of.side - 2, 64), ceil_div(of.side - 2, 4));
  };
  const Level &grid = grids[depth];
  const auto smooth = [&] {
    sweep<<<blocks(grid), block, 0, stream>>>(grid.side, grid.load, grid.height, grid.spare);
    sweep<<<blocks(grid), block, 0, stream>>>(grid.side, grid.load, grid.spare, grid.height);
  };
  smooth();
  if (depth == 0)
    return;
  const Level &coarse = grids[depth - 1];
  coarsen<<<blocks(coarse), block, 0, stream>>>(grid, coarse);
  v_cycle(grids, depth - 1, stream);
  correct<<<blocks(grid), block, 0, stream>>>(grid.side, coarse.height, grid.height);
  smooth();
}

int main() {
  Level grids[GRID_LEVELS];
  for (int depth = 0; depth < GRID_LEVELS; depth++) {
    const int side = side_of_level(depth), cells = side * side;
    const auto *zeros = static_cast<double *>(calloc(cells, sizeof(double)));
    grids[depth] = {side, to_device(zeros, cells), to_device(clamped_load(side), cells),
                    to_device(zeros, cells)};
  }
  const Level &top = grids[GRID_LEVELS - 1];
  Result<double> norm;
  double *sum = norm.zeroed();
  const cudaGraphExec_t cycle = capture([&](cudaStream_t stream) {
    v_cycle(grids, GRID_LEVELS - 1, stream);
    add_squares<<<top.side - 2, BLOCK, 0, stream>>>(top, sum);
  });
  stopwatch watch{};
  while (lap(&watch))
    for (int done = 0; done < V_CYCLES; done++) {
      norm.zeroed();
      check(cudaGraphLaunch(cycle, nullptr));
      if (norm.read() < SOLVER_TOLERANCE)
        break;
    }
  const int cells = top.side * top.side;
  report(&watch, checksum_doubles(to_host(top.height, cells), cells));
}
