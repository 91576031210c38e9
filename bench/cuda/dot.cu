// The dot product in one kernel, on a grid that just fills the device.

#include "baseline.h"

__global__ void dot(int n, const double *a, const double *b, double *product) {
  double sum = 0;
#pragma unroll 4
  for (int i = global_x(); i < n; i += gridDim.x * blockDim.x)
    sum += a[i] * b[i];
  reduce_block<Sum>(product, sum);
}

int main() {
  const int n = STREAM_LENGTH;
  const double *a = to_device(random_doubles(n, 1), n), *b = to_device(random_doubles(n, 2), n);
  cudaDeviceProp card{};
  check(cudaGetDeviceProperties(&card, 0));
  const int blocks = card.multiProcessorCount * (card.maxThreadsPerMultiProcessor / BLOCK);
  Result<double> result;
  double product = 0;
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < STREAM_STEPS; step++) {
      dot<<<blocks, BLOCK>>>(n, a, b, result.zeroed());
      product = result.read();
    }
  }
  report(&watch, product);
}
