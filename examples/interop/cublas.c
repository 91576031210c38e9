// Multiplies matrices with cuBLAS between two regions, on data that OpenACC manages.
//
// host_data hands the library device addresses. Synchronous regions are ordered with CUDA's default
// stream, so nothing has to wait.
//
// targets: gpu
// needs: cublas_v2.h
// flags: -cudalib=cublas

#include <cublas_v2.h>
#include <stdio.h>

enum { N = 256 };
static double ones[N * N], ramp[N * N], product[N * N];

int main(void) {
  cublasHandle_t handle;
  if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS)
    return 1;

  const double one = 1, zero = 0;
  cublasStatus_t status;
  int wrong = 0;
#pragma acc data create(ones, ramp, product)
  {
#pragma acc parallel loop
    for (int i = 0; i < N * N; i++) {
      ones[i] = 1;
      ramp[i] = i / N; // Column c holds c.
    }
#pragma acc host_data use_device(ones, ramp, product)
    status = cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, ones, N, ramp, N, &zero,
                         product, N);
#pragma acc parallel loop reduction(+:wrong)
    for (int i = 0; i < N * N; i++)
      wrong += product[i] != N * (i / N);
  }
  cublasDestroy(handle);
  printf("%d of %d elements are wrong\n", wrong, N * N);
  return status != CUBLAS_STATUS_SUCCESS || wrong != 0;
}
