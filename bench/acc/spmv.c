// A sparse matrix times a vector: short rows, each a reduction over vector lanes.

#include "../workload.h"

static void multiply(int n, int nnz, const int *start, const int *col, const double *val,
                     const double *x, double *restrict y) {
  for (int step = 0; step < SPARSE_STEPS; step++) {
#pragma acc parallel loop gang worker num_workers(4) vector_length(32) present(start[0:n+1], col[0:nnz], val[0:nnz], x[0:n], y[0:n])
    for (int row = 0; row < n; row++) {
      double sum = 0;
#pragma acc loop vector reduction(+:sum)
      for (int k = start[row]; k < start[row + 1]; k++)
        sum += val[k] * x[col[k]];
      y[row] = sum;
    }
  }
}

int main(void) {
  int n = SPARSE_ROWS, nnz = SPARSE_ROWS * SPARSE_ROW_LENGTH;
  int *start = sparse_row_starts(), *col = sparse_columns();
  double *val = random_doubles(nnz, 1), *x = random_doubles(n, 2), *y = random_doubles(n, 3);
  stopwatch watch = {0};
#pragma acc enter data copyin(start[0:n+1], col[0:nnz], val[0:nnz], x[0:n]) create(y[0:n])
  while (lap(&watch))
    multiply(n, nnz, start, col, val, x, y);
#pragma acc exit data copyout(y[0:n]) delete(start[0:n+1], col[0:nnz], val[0:nnz], x[0:n])
  report(&watch, checksum_doubles(y, n));
}
