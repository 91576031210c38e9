// Three kernels a step, with every scalar on the device. The host tests the norm after each graph
// of twenty steps, and so may overshoot where the OpenACC source stops at once.

#include "../time_loops.h"
#include "baseline.h"

#include <vector>

constexpr int STEPS_IN_GRAPH = 20;

struct Vectors {
  double *__restrict__ height, *__restrict__ residual, *__restrict__ direction, *__restrict__ image;
};

#define FOR_EACH_CELL(at, cells) for (int at = global_x(); at < (cells); at += gridDim.x * BLOCK)

__global__ void start(int cells, const double *load, Vectors v, double *norm) {
  double sum = 0;
  FOR_EACH_CELL(at, cells) {
    v.height[at] = v.image[at] = 0;
    v.residual[at] = v.direction[at] = load[at];
    sum += load[at] * load[at];
  }
  reduce_block<Sum>(norm, sum);
}

__global__ void apply(int side, Vectors v, double *curvature) {
  double sum = 0;
  FOR_EACH_CELL(at, side * (side - 1)) {
    const double *d = v.direction + at;
    if (at >= side && (at + 1) % side > 1)
      sum += *d * (v.image[at] = 4 * *d - d[-1] - d[1] - d[-side] - d[side]);
  }
  reduce_block<Sum>(curvature, sum);
}

__global__ void advance(int cells, Vectors v, double *norms, const double *curvature) {
  const double length = norms[0] / *curvature;
  double sum = 0;
  FOR_EACH_CELL(at, cells) {
    v.height[at] += length * v.direction[at];
    const double left = v.residual[at] -= length * v.image[at];
    sum += left * left;
  }
  reduce_block<Sum>(&norms[1], sum);
}

__global__ void steer(int cells, Vectors v, const double *norms) {
  const double turn = norms[1] / norms[0];
  FOR_EACH_CELL(at, cells) v.direction[at] = v.residual[at] + turn * v.direction[at];
}

int main() {
  const int side = MEMBRANE_SIDE, cells = side * side, grid = 4 * multiprocessors();
  const double *load = to_device(clamped_load(side), cells);
  const Vectors v{on_device<double>(cells), on_device<double>(cells), on_device<double>(cells),
                  on_device<double>(cells)};
  constexpr int SCALARS = 2 * SOLVER_STEPS + 1;
  double *norms = on_device<double>(SCALARS), *curvatures = norms + SOLVER_STEPS + 1;
  std::vector<cudaGraphExec_t> graphs;
  for (int first = 0; first < SOLVER_STEPS; first += STEPS_IN_GRAPH)
    graphs.push_back(capture([&](cudaStream_t stream) {
      for (int step = first; step < first + STEPS_IN_GRAPH; step++) {
        apply<<<grid, BLOCK, 0, stream>>>(side, v, curvatures + step);
        advance<<<grid, BLOCK, 0, stream>>>(cells, v, norms + step, curvatures + step);
        steer<<<grid, BLOCK, 0, stream>>>(cells, v, norms + step);
      }
    }));
  double *norm = nullptr;
  check(cudaMallocHost(&norm, sizeof *norm));
  stopwatch watch{};
  while (lap(&watch)) {
    check(cudaMemsetAsync(norms, 0, SCALARS * sizeof(double)));
    start<<<grid, BLOCK>>>(cells, load, v, norms);
    *norm = 1;
    for (size_t done = 0; done < graphs.size() && *norm >= SOLVER_TOLERANCE;) {
      check(cudaGraphLaunch(graphs[done++], nullptr));
      check(cudaMemcpyAsync(norm, norms + done * STEPS_IN_GRAPH, sizeof *norm, cudaMemcpyDefault));
      synchronize();
    }
  }
  report(&watch, checksum_doubles(to_host(v.height, cells), cells));
}
