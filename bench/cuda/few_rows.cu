// The means with many blocks to a row, each adding its part atomically.

#include "../patterns.h"
#include "baseline.h"

constexpr int BLOCKS_IN_ROW = 256;

__global__ void average(int n, const double *__restrict__ samples, double *mean) {
  double sum = 0;
#pragma unroll 4
  for (int i = global_x(); i < n; i += gridDim.x * blockDim.x)
    sum += samples[blockIdx.y * n + i];
  reduce_block<Sum>(&mean[blockIdx.y], sum / n);
}

int main() {
  const int rows = SERIES, n = SERIES_LENGTH;
  const double *samples = to_device(random_doubles(rows * n, 1), rows * n);
  double *mean = on_device<double>(rows);
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < PATTERN_STEPS; step++) {
      check(cudaMemsetAsync(mean, 0, rows * sizeof(double)));
      average<<<dim3(BLOCKS_IN_ROW, rows), BLOCK>>>(n, samples, mean);
    }
    synchronize();
  }
  report(&watch, checksum_doubles(to_host(mean, rows), rows));
}
