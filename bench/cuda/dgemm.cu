// The product by cuBLAS.

#include "../patterns.h"
#include "baseline.h"

#include <cublas_v2.h>

static void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    fprintf(stderr, "cuBLAS: %s\n", cublasGetStatusString(status));
    exit(1);
  }
}

int main() {
  const int m = PRODUCT_ROWS, n = PRODUCT_COLUMNS, depth = PRODUCT_DEPTH;
  const double *a = to_device(random_doubles(m * depth, 1), m * depth);
  const double *b = to_device(random_doubles(depth * n, 2), depth * n);
  double *c = to_device(random_doubles(m * n, 3), m * n);
  const double alpha = 1.5, beta = 0.5;
  cublasHandle_t library = nullptr;
  check(cublasCreate(&library));
  stopwatch watch{};
  while (lap(&watch)) {
    // cuBLAS stores by columns, so it sees each matrix transposed, and the factors change places.
    check(cublasDgemm(library, CUBLAS_OP_N, CUBLAS_OP_N, n, m, depth, &alpha, b, n, a, depth, &beta,
                      c, n));
    synchronize();
  }
  report(&watch, checksum_doubles(to_host(c, m * n), m * n));
}
