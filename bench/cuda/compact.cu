// Compaction into shared memory first, so that a block takes all its slots with one atomic.

#include "../patterns.h"
#include "baseline.h"

constexpr int PER_THREAD = 8;
constexpr int PER_BLOCK = PER_THREAD * BLOCK;
static_assert(CANDIDATES % PER_BLOCK == 0);

__global__ void select_small(const float *__restrict__ values, int *__restrict__ chosen,
                             int *count) {
  __shared__ int staged[PER_BLOCK], staged_count, first_slot;
  if (threadIdx.x == 0)
    staged_count = 0;
  __syncthreads();
  const int first = blockIdx.x * PER_BLOCK + threadIdx.x;
  float loaded[PER_THREAD];
  for (int k = 0; k < PER_THREAD; k++)
    loaded[k] = values[first + k * BLOCK];
  for (int k = 0; k < PER_THREAD; k++)
    if (loaded[k] < 0.3f)
      staged[atomicAdd(&staged_count, 1)] = first + k * BLOCK;
  __syncthreads();
  if (threadIdx.x == 0)
    first_slot = atomicAdd(count, staged_count);
  __syncthreads();
  for (int i = threadIdx.x; i < staged_count; i += BLOCK)
    chosen[first_slot + i] = staged[i];
}

int main() {
  const int n = CANDIDATES;
  const float *values = to_device(random_floats(n, 1), n);
  int *chosen = on_device<int>(n), count = 0;
  Result<int> counter;
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < PATTERN_STEPS; step++) {
      select_small<<<n / PER_BLOCK, BLOCK>>>(values, chosen, counter.zeroed());
      count = counter.read();
    }
  }
  report(&watch, checksum_set(to_host(chosen, count), count));
}
