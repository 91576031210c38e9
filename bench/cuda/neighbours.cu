// The forces with four lanes to an atom, which read neighbouring entries of its list.

#include "../patterns.h"
#include "baseline.h"

constexpr int LANES = 4;
static_assert(ATOMS * LANES % BLOCK == 0);

__global__ void interact(const vector3 *__restrict__ place, const int *__restrict__ counts,
                         const int *__restrict__ lists, vector3 *__restrict__ force) {
  const int i = blockIdx.x * (BLOCK / LANES) + threadIdx.x / LANES, lane = threadIdx.x % LANES;
  const int count = counts[i];
  const vector3 mine = place[i];
  double fx = 0, fy = 0, fz = 0;
#pragma unroll 2
  for (int k = lane; k < count; k += LANES) {
    const vector3 other = place[lists[i * MAX_NEIGHBOURS + k]];
    const double dx = mine.x - other.x, dy = mine.y - other.y, dz = mine.z - other.z;
    const double square = dx * dx + dy * dy + dz * dz;
    if (square < 6.25) {
      const double inverse = 1 / square, sixth = inverse * inverse * inverse;
      const double push = inverse * sixth * (48 * sixth - 24);
      fx += push * dx;
      fy += push * dy;
      fz += push * dz;
    }
  }
  const vector3 total = {across_lanes<Sum, LANES>(fx), across_lanes<Sum, LANES>(fy),
                         across_lanes<Sum, LANES>(fz)};
  if (lane == 0)
    force[i] = total;
}

int main() {
  const int n = ATOMS;
  const int *counts = to_device(neighbour_counts(), n);
  const int *lists = to_device(neighbour_lists(), n * MAX_NEIGHBOURS);
  const vector3 *place = to_device(crystal(), n);
  vector3 *force = on_device<vector3>(n);
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < PATTERN_STEPS; step++)
      interact<<<n * LANES / BLOCK, BLOCK>>>(place, counts, lists, force);
    synchronize();
  }
  report(&watch, checksum_vectors(to_host(force, n), n));
}
