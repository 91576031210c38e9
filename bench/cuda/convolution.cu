// The filter with its weights in constant memory, and a strip of outputs that share their loads.

#include "../patterns.h"
#include "baseline.h"

constexpr int STRIP = 8;
constexpr int THREADS = 128;

__constant__ float weights[TAPS][TAPS];

/// A thread makes STRIP outputs of one column.
__global__ void filter(int n, const float *__restrict__ image, float *__restrict__ filtered) {
  const int x = global_x(), top = blockIdx.y * STRIP;
  if (x > n - TAPS)
    return;
  float sums[STRIP] = {};
#pragma unroll
  for (int row = 0; row < STRIP + TAPS - 1; row++) {
#pragma unroll
    for (int dx = 0; dx < TAPS; dx++) {
      const float pixel = image[min(top + row, n - 1) * n + x + dx];
#pragma unroll
      for (int k = 0; k < STRIP; k++)
        if (const int dy = row - k; dy >= 0 && dy < TAPS)
          sums[k] += weights[dy][dx] * pixel;
    }
  }
#pragma unroll
  for (int k = 0; k < STRIP; k++)
    if (top + k <= n - TAPS)
      filtered[(top + k) * n + x] = sums[k];
}

int main() {
  const int n = IMAGE_SIDE, size = n * n;
  const float *image = to_device(random_floats(size, 1), size);
  check(cudaMemcpyToSymbol(weights, random_floats(TAPS * TAPS, 2), sizeof weights));
  float *filtered = to_device(random_floats(size, 3), size);
  const dim3 grid(ceil_div(n, THREADS), ceil_div(n, STRIP));
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < PATTERN_STEPS; step++)
      filter<<<grid, THREADS>>>(n, image, filtered);
    synchronize();
  }
  report(&watch, checksum_floats(to_host(filtered, size), size));
}
