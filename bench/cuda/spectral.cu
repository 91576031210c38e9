// The Laplacian with a block to an element, a plane in shared memory and a column in registers.

#include "../patterns.h"
#include "baseline.h"

constexpr int PLANE = ORDER * ORDER;

__global__ void laplacian(const double *__restrict__ derivative, const double *__restrict__ u,
                          const double *__restrict__ metric, double *__restrict__ out) {
  // Padded, so that a column lies in different banks.
  using Plane = double[ORDER][ORDER + 1];
  __shared__ Plane d, plane, ux, uy;
  const int x = threadIdx.x, y = threadIdx.y, first = blockIdx.x * NODES + y * ORDER + x;
  double column[ORDER], scale[ORDER], sums[ORDER] = {};
  d[y][x] = derivative[y * ORDER + x];
#pragma unroll
  for (int z = 0; z < ORDER; z++) {
    column[z] = u[first + z * PLANE];
    scale[z] = metric[first + z * PLANE];
  }
#pragma unroll
  for (int z = 0; z < ORDER; z++) {
    plane[y][x] = column[z];
    __syncthreads();
    double dx = 0, dy = 0, dz = 0;
#pragma unroll
    for (int k = 0; k < ORDER; k++) {
      dx += d[k][x] * plane[y][k];
      dy += d[k][y] * plane[k][x];
      dz += d[k][z] * column[k];
    }
    ux[y][x] = scale[z] * dx;
    uy[y][x] = scale[z] * dy;
    const double uz = scale[z] * dz;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < ORDER; k++) {
      sums[z] += d[x][k] * ux[y][k] + d[y][k] * uy[k][x];
      sums[k] += d[k][z] * uz;
    }
  }
#pragma unroll
  for (int z = 0; z < ORDER; z++)
    out[first + z * PLANE] = sums[z];
}

int main() {
  const int size = ELEMENTS * NODES;
  const double *d = to_device(random_doubles(PLANE, 1), PLANE);
  const double *u = to_device(random_doubles(size, 2), size);
  const double *metric = to_device(random_doubles(size, 3), size);
  double *out = on_device<double>(size);
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < PATTERN_STEPS; step++)
      laplacian<<<ELEMENTS, dim3(ORDER, ORDER)>>>(d, u, metric, out);
    synchronize();
  }
  report(&watch, checksum_doubles(to_host(out, size), size));
}
