// The matrix product through square tiles in shared memory.

#include "baseline.h"

constexpr int TILE = 32;
static_assert(MATRIX_SIDE % TILE == 0);

__global__ void multiply(int n, const float *a, const float *b, float *c) {
  __shared__ float of_a[TILE][TILE], of_b[TILE][TILE];
  const int column = threadIdx.x, row = threadIdx.y;
  const int i = blockIdx.y * TILE + row, j = blockIdx.x * TILE + column;
  float sum = 0;
  for (int first = 0; first < n; first += TILE) {
    of_a[row][column] = a[i * n + first + column];
    of_b[row][column] = b[(first + row) * n + j];
    __syncthreads();
    for (int k = 0; k < TILE; k++)
      sum += of_a[row][k] * of_b[k][column];
    __syncthreads();
  }
  c[i * n + j] = sum;
}

int main() {
  const int n = MATRIX_SIDE, cells = n * n;
  const float *a = to_device(random_floats(cells, 1), cells);
  const float *b = to_device(random_floats(cells, 2), cells);
  float *c = on_device<float>(cells);
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < MATRIX_STEPS; step++) {
      multiply<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(n, a, b, c);
      synchronize();
    }
  }
  report(&watch, checksum_floats(to_host(c, cells), cells));
}
