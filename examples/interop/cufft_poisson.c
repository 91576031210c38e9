// Solves Poisson's equation on a periodic square with cuFFT.
//
// The transforms run on the stream behind queue 1, in order with that queue's regions, so the host
// waits only once.
//
// targets: gpu
// needs: cufft.h
// flags: -cudalib=cufft

#include <cufft.h>
#include <math.h>
#include <openacc.h>
#include <stdio.h>

enum { N = 128 };
static double field[N * N][2]; // Real and imaginary parts.

static double exact(int x, int y) { return sin(2 * M_PI * x / N) * cos(4 * M_PI * y / N); }

static int transform(cufftHandle plan, int direction) {
  cufftResult result;
#pragma acc host_data use_device(field)
  result = cufftExecZ2Z(plan, (cufftDoubleComplex *)field, (cufftDoubleComplex *)field, direction);
  return result == CUFFT_SUCCESS;
}

int main(void) {
  cufftHandle plan;
  if (cufftPlan2d(&plan, N, N, CUFFT_Z2Z) != CUFFT_SUCCESS ||
      cufftSetStream(plan, (cudaStream_t)acc_get_cuda_stream(1)) != CUFFT_SUCCESS)
    return 1;

  int transforms = 0;
#pragma acc data copyout(field)
  {
#pragma acc parallel loop collapse(2) async(1)
    for (int y = 0; y < N; y++)
      for (int x = 0; x < N; x++) {
        field[y * N + x][0] = -20 * M_PI * M_PI * exact(x, y);
        field[y * N + x][1] = 0;
      }
    transforms += transform(plan, CUFFT_FORWARD);
#pragma acc parallel loop collapse(2) async(1)
    for (int y = 0; y < N; y++)
      for (int x = 0; x < N; x++) {
        const int kx = x < N / 2 ? x : x - N, ky = y < N / 2 ? y : y - N;
        const double scale = x == 0 && y == 0 ? 0 : -1 / (4 * M_PI * M_PI * (kx * kx + ky * ky));
        field[y * N + x][0] *= scale / (N * N);
        field[y * N + x][1] *= scale / (N * N);
      }
    transforms += transform(plan, CUFFT_INVERSE);
#pragma acc wait(1)
  }
  cufftDestroy(plan);

  double error = 0;
  for (int y = 0; y < N; y++)
    for (int x = 0; x < N; x++)
      error += fabs(field[y * N + x][0] - exact(x, y)) / (N * N);
  printf("mean error %.1e\n", error);
  return transforms == 2 && error < 1e-12 ? 0 : 1;
}
