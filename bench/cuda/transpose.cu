// The transposition through a padded tile in shared memory, so that both accesses are contiguous.

#include "../patterns.h"
#include "baseline.h"

constexpr int TILE = 64;
constexpr int THREAD_ROWS = 8;
static_assert(TRANSPOSE_ROWS % TILE == 0 && TRANSPOSE_COLUMNS % TILE == 0);

__global__ void transpose(int rows, int columns, const float *__restrict__ a,
                          float *__restrict__ b) {
  __shared__ float tile[TILE][TILE + 1];
  const int left = blockIdx.x * TILE, top = blockIdx.y * TILE, along = threadIdx.x;
#pragma unroll
  for (int first = 0; first < TILE; first += THREAD_ROWS) {
    const auto y = first + threadIdx.y;
    tile[y][along] = a[(top + y) * columns + left + along];
  }
  __syncthreads();
#pragma unroll
  for (int first = 0; first < TILE; first += THREAD_ROWS) {
    const auto x = first + threadIdx.y;
    b[(left + x) * rows + top + along] = tile[along][x];
  }
}

int main() {
  const int rows = TRANSPOSE_ROWS, columns = TRANSPOSE_COLUMNS, size = rows * columns;
  const float *a = to_device(random_floats(size, 1), size);
  float *b = on_device<float>(size);
  const dim3 grid(columns / TILE, rows / TILE), block(TILE, THREAD_ROWS);
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < PATTERN_STEPS; step++)
      transpose<<<grid, block>>>(rows, columns, a, b);
    synchronize();
  }
  report(&watch, checksum_floats(to_host(b, size), size));
}
