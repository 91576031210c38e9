// k-means with the centres as a kernel argument, and each block's totals in shared memory.

#include "../patterns.h"
#include "baseline.h"

constexpr int COORDINATES = CLUSTERS * DIMENSIONS;
static_assert(DIMENSIONS == 4 && COORDINATES <= BLOCK);

struct Centres {
  double at[COORDINATES];
};

struct Totals {
  double sums[COORDINATES];
  int members[CLUSTERS];
};

/// Each thread starts at another column, and so at another bank.
template <typename T> __device__ T sum_of_row(const T (&row)[WARP]) {
  T sum = 0;
  for (int column = 0; column < WARP; column++)
    sum += row[(column + threadIdx.x) % WARP];
  return sum;
}

__global__ void assign(int n, const double2 *__restrict__ points,
                       const __grid_constant__ Centres centres, Totals *totals) {
  // Each lane has a column, so the atomics of one warp never meet.
  __shared__ double sums[COORDINATES][WARP];
  __shared__ int members[CLUSTERS][WARP];
  const int lane = threadIdx.x % WARP;
  for (int row = threadIdx.x / WARP; row < COORDINATES; row += BLOCK / WARP) {
    sums[row][lane] = 0;
    if (row < CLUSTERS)
      members[row][lane] = 0;
  }
  __syncthreads();
  for (int p = global_x(); p < n; p += gridDim.x * blockDim.x) {
    const double2 front = points[2 * p], back = points[2 * p + 1];
    const double point[] = {front.x, front.y, back.x, back.y};
    int nearest = 0;
    double shortest = 1e30;
#pragma unroll
    for (int c = 0; c < CLUSTERS; c++) {
      double distance = 0;
      for (int d = 0; d < DIMENSIONS; d++) {
        const double apart = point[d] - centres.at[c * DIMENSIONS + d];
        distance += apart * apart;
      }
      if (distance < shortest) {
        shortest = distance;
        nearest = c;
      }
    }
    for (int d = 0; d < DIMENSIONS; d++)
      atomicAdd(&sums[nearest * DIMENSIONS + d][lane], point[d]);
    atomicAdd(&members[nearest][lane], 1);
  }
  __syncthreads();
  if (threadIdx.x < COORDINATES)
    atomicAdd(&totals->sums[threadIdx.x], sum_of_row(sums[threadIdx.x]));
  if (threadIdx.x < CLUSTERS)
    atomicAdd(&totals->members[threadIdx.x], sum_of_row(members[threadIdx.x]));
}

int main() {
  const int n = POINTS, blocks = 4 * multiprocessors();
  const double *on_host = random_doubles(n * DIMENSIONS, 1);
  const auto *points = reinterpret_cast<const double2 *>(to_device(on_host, n * DIMENSIONS));
  Centres centres{};
  for (int i = 0; i < COORDINATES; i++)
    centres.at[i] = on_host[i];
  Result<Totals> result;
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < PATTERN_STEPS; step++) {
      assign<<<blocks, BLOCK>>>(n, points, centres, result.zeroed());
      const Totals totals = result.read();
      for (int i = 0; i < COORDINATES; i++)
        centres.at[i] = totals.sums[i] / totals.members[i / DIMENSIONS];
    }
  }
  report(&watch, checksum_doubles(centres.at, COORDINATES));
}
