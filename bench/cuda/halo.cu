// The four walls in one kernel, and a hundred steps in a graph.

#include "../time_loops.h"
#include "baseline.h"

#include <utility>

constexpr int STEPS_IN_GRAPH = 100;

__global__ void mirror_walls(int side, double *now) {
  const int along = global_x() + 1, last = side - 1;
  const int walls[] = {along, last * side + along, along * side, along * side + last};
  const int inwards[] = {side, -side, 1, -1};
#pragma unroll
  for (int wall = 0; wall < 4; wall++)
    if (wall == blockIdx.y && along < last)
      now[walls[wall]] = now[walls[wall] + inwards[wall]];
}

__global__ void diffuse(int side, const double *__restrict__ now, double *__restrict__ next) {
  const int x = global_x() + 1, at = (blockIdx.y + 1) * side + x;
  if (x < side - 1)
    next[at] = 0.6 * now[at] + 0.1 * (now[at - 1] + now[at + 1] + now[at - side] + now[at + side]);
}

int main() {
  const int side = ROOM_SIDE, cells = side * side;
  double *now = to_device(random_doubles(cells, 1), cells);
  double *next = to_device(random_doubles(cells, 2), cells);
  const cudaGraphExec_t steps = capture([&](cudaStream_t stream) {
    for (int step = 0; step < STEPS_IN_GRAPH; step++) {
      mirror_walls<<<dim3(ceil_div(side, 128), 4), 128, 0, stream>>>(side, now);
      diffuse<<<dim3(ceil_div(side, BLOCK), side - 2), BLOCK, 0, stream>>>(side, now, next);
      std::swap(now, next);
    }
  });
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < ROOM_STEPS; step += STEPS_IN_GRAPH)
      check(cudaGraphLaunch(steps, nullptr));
    synchronize();
  }
  report(&watch, checksum_doubles(to_host(now, cells), cells));
}
