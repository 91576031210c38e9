// The products with a thread to each row of a matrix, and one load for each complex number.

#include "../patterns.h"
#include "baseline.h"

__global__ void multiply(int rows, const float2 *__restrict__ a, const float2 *__restrict__ b,
                         float2 *__restrict__ c) {
  const int row = global_x(), link = row / 3 % LINKS;
  if (row >= rows)
    return;
  const float2 left[] = {a[3 * row], a[3 * row + 1], a[3 * row + 2]};
  for (int j = 0; j < 3; j++) {
    float2 sum = {0, 0};
    for (int k = 0; k < 3; k++) {
      const float2 right = b[(link * 3 + k) * 3 + j];
      sum.x += left[k].x * right.x - left[k].y * right.y;
      sum.y += left[k].x * right.y + left[k].y * right.x;
    }
    c[3 * row + j] = sum;
  }
}

static float2 *as_pairs(link_matrix *matrices) { return reinterpret_cast<float2 *>(matrices); }

int main() {
  const int size = LINKS * SITES, rows = 3 * size;
  link_matrix *a = to_device(random_matrices(size, 1), size);
  link_matrix *b = to_device(random_matrices(LINKS, 2), LINKS);
  link_matrix *c = on_device<link_matrix>(size);
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < PATTERN_STEPS; step++)
      multiply<<<ceil_div(rows, BLOCK), BLOCK>>>(rows, as_pairs(a), as_pairs(b), as_pairs(c));
    synchronize();
  }
  report(&watch, checksum_matrices(to_host(c, size), size));
}
