// The source's two kernels, with the changes left on the device. The host tests the last after each
// graph of twenty steps.

#include "../time_loops.h"
#include "baseline.h"

constexpr int STEPS_IN_GRAPH = 20;

__global__ void average(int side, const double *__restrict__ now, double *__restrict__ next,
                        double *change) {
  double most = 0;
  for (int x = threadIdx.x + 1; x < side - 1; x += BLOCK) {
    const int at = (blockIdx.x + 1) * side + x;
    next[at] = 0.25 * (now[at - 1] + now[at + 1] + now[at - side] + now[at + side]);
    most = fmax(most, fabs(next[at] - now[at]));
  }
  reduce_block<Max>(change, most);
}

__global__ void copy_back(int side, const double *__restrict__ next, double *__restrict__ now) {
  for (int x = threadIdx.x + 1; x < side - 1; x += BLOCK)
    now[(blockIdx.x + 1) * side + x] = next[(blockIdx.x + 1) * side + x];
}

int main() {
  const int side = MEMBRANE_SIDE, cells = side * side;
  double *now = to_device(random_doubles(cells, 1), cells);
  double *next = to_device(random_doubles(cells, 1), cells);
  double *earlier_changes = on_device<double>(1);
  Result<double> change;
  double *last_change = change.zeroed();
  const cudaGraphExec_t steps = capture([&](cudaStream_t stream) {
    for (int step = 1; step <= STEPS_IN_GRAPH; step++) {
      average<<<side - 2, BLOCK, 0, stream>>>(
          side, now, next, step < STEPS_IN_GRAPH ? earlier_changes : last_change);
      copy_back<<<side - 2, BLOCK, 0, stream>>>(side, next, now);
    }
  });
  stopwatch watch{};
  while (lap(&watch))
    for (int step = 0; step < ROOM_STEPS; step += STEPS_IN_GRAPH) {
      change.zeroed();
      check(cudaGraphLaunch(steps, nullptr));
      if (change.read() <= SOLVER_TOLERANCE)
        break;
    }
  report(&watch, checksum_doubles(to_host(now, cells), cells));
}
