// The solver unrolled, with one work array in registers and the other in shared memory.

#include "../patterns.h"
#include "baseline.h"

constexpr int THREADS = 64;
static_assert(SYSTEMS % THREADS == 0);

__global__ void diffuse(int n, const double *__restrict__ rate, const double *__restrict__ now,
                        double *__restrict__ next) {
  __shared__ double upper[LEVELS][THREADS];
  double right[LEVELS];
  const int thread = threadIdx.x, i = blockIdx.x * THREADS + thread;
  // The inputs go into the work arrays first, so that no load waits for the recurrence.
#pragma unroll
  for (int k = 0; k < LEVELS; k++)
    right[k] = now[k * n + i];
#pragma unroll
  for (int k = 1; k < LEVELS; k++)
    upper[k][thread] = rate[k * n + i];
  double previous = upper[0][thread] = 0;
#pragma unroll
  for (int k = 1; k < LEVELS; k++) {
    const double r = upper[k][thread], scale = 1 / (1 + 2 * r + r * previous);
    upper[k][thread] = previous = -r * scale;
    right[k] = (right[k] + r * right[k - 1]) * scale;
  }
  double solved = 0;
#pragma unroll
  for (int k = LEVELS - 1; k >= 0; k--)
    next[k * n + i] = solved = right[k] - upper[k][thread] * solved;
}

int main() {
  const int n = SYSTEMS, size = n * LEVELS;
  const double *rate = to_device(random_doubles(size, 1), size);
  const double *now = to_device(random_doubles(size, 2), size);
  double *next = on_device<double>(size);
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < PATTERN_STEPS; step++)
      diffuse<<<n / THREADS, THREADS>>>(n, rate, now, next);
    synchronize();
  }
  report(&watch, checksum_doubles(to_host(next, size), size));
}
