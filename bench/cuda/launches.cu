// Tiny kernels on a stream, with one wait at the end.

#include "baseline.h"

__global__ void count_up(int n, double *a) {
  if (const int i = global_x(); i < n)
    a[i] += 1;
}

int main() {
  const int n = LAUNCH_LENGTH;
  double *a = to_device(random_doubles(n, 1), n);
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < LAUNCHES; step++)
      count_up<<<ceil_div(n, 128), 128, 0, stream>>>(n, a);
    synchronize();
  }
  report(&watch, checksum_doubles(to_host(a, n), n));
}
