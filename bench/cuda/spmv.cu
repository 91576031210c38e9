// The sparse product with a quarter of a warp to a row, since the rows are short.

#include "baseline.h"

constexpr int LANES = 8;

__global__ void multiply(int n, const int *__restrict__ starts, const int *__restrict__ columns,
                         const double *__restrict__ values, const double *__restrict__ x,
                         double *y) {
  const int row = global_x() / LANES, lane = global_x() % LANES;
  double sum = 0;
  if (row < n)
    for (int k = starts[row] + lane; k < starts[row + 1]; k += LANES)
      sum += values[k] * x[columns[k]];
  sum = across_lanes<Sum, LANES>(sum);
  if (row < n && lane == 0)
    y[row] = sum;
}

int main() {
  const int n = SPARSE_ROWS, entries = n * SPARSE_ROW_LENGTH;
  const int *starts = to_device(sparse_row_starts(), n + 1);
  const int *columns = to_device(sparse_columns(), entries);
  const double *values = to_device(random_doubles(entries, 1), entries);
  const double *x = to_device(random_doubles(n, 2), n);
  double *y = on_device<double>(n);
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < SPARSE_STEPS; step++) {
      multiply<<<ceil_div(n * LANES, BLOCK), BLOCK>>>(n, starts, columns, values, x, y);
      synchronize();
    }
  }
  report(&watch, checksum_doubles(to_host(y, n), n));
}
