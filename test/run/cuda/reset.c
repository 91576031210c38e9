// OpenACC starts again after cudaDeviceReset, with or without acc_shutdown before it.
// targets: gpu
#include "../check.h"

#include <cuda_runtime_api.h>
#include <openacc.h>
#include <stdio.h>

enum { N = 5 << 20 };
static int cells[N];
static int offset = 3;
#pragma acc declare copyin(offset)

#pragma acc routine seq
static int shifted(int value) { return value + offset; }

int main(void) {
  for (int round = 1; round <= 4; round++) {
    long sum = 0;
    int small[8] = {0};
    CHECK(!acc_is_present(cells, sizeof cells));
#pragma acc enter data copyin(cells)
    for (int step = 0; step < 500; step++) {
#pragma acc parallel loop present(cells)
      for (int i = 0; i < 1000; i++)
        cells[i] = shifted(cells[i]);
    }
#pragma acc parallel loop present(cells) reduction(+ : sum)
    for (int i = 0; i < N; i++)
      sum += cells[i];
#pragma acc serial copy(small) async(1)
    {
      small[7] = round;
      printf("round %d\n", round);
    }
#pragma acc update self(cells) wait(1)
    CHECK(small[7] == round && sum == 1500L * 1000 * round);
    if (round == 2)
      acc_shutdown(acc_device_nvidia);
    CHECK(cudaDeviceReset() == cudaSuccess);
    if (round == 3)
      CHECK(cudaFree(0) == cudaSuccess);
  }
  acc_shutdown(acc_device_nvidia);
  return verdict();
}
