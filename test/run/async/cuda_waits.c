// A wait through CUDA completes an asynchronous download, as a wait directive would.
//
// targets: gpu

#include "../check.h"

#include <cuda_runtime_api.h>
#include <openacc.h>

enum { N = 100000 };

static int a[N];

static void fetch(int queue, int value) {
#pragma acc parallel loop present(a) async(queue)
  for (int i = 0; i < N; i++)
    a[i] = value + i;
#pragma acc update self(a) async(queue)
}

int main(void) {
#pragma acc enter data create(a)
  for (int round = 0; round < 20; round++) {
    fetch(1, round);
    cudaDeviceSynchronize();
    CHECK_EACH(N, a[i] == round + i);
  }

  fetch(2, -1);
  cudaStreamSynchronize(acc_get_cuda_stream(2));
  CHECK_EACH(N, a[i] == i - 1);

  cudaStream_t follower = acc_get_cuda_stream(4);
  fetch(3, -2);
#pragma acc wait(3) async(4)
  cudaStreamSynchronize(follower);
  CHECK_EACH(N, a[i] == i - 2);
  return verdict();
}
