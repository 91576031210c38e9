// Pageable memory to the device and back with cudaMemcpy, through a buffer allocated once.

#include "baseline.h"

__global__ void count_up(int n, double *a) {
  if (const int i = global_x(); i < n)
    a[i] += 1;
}

int main() {
  const int n = TRIP_LENGTH;
  double *host = random_doubles(n, 1), *device = on_device<double>(n);
  stopwatch watch{};
  while (lap(&watch)) {
    for (int trip = 0; trip < TRIPS; trip++) {
      check(cudaMemcpy(device, host, n * sizeof(double), cudaMemcpyHostToDevice));
      count_up<<<ceil_div(n, BLOCK), BLOCK>>>(n, device);
      check(cudaMemcpy(host, device, n * sizeof(double), cudaMemcpyDeviceToHost));
    }
  }
  report(&watch, checksum_doubles(host, n));
}
