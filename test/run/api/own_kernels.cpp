// CUDA kernels and their launches share a file, and a function, with directives.
// flags: -cuda
// targets: gpu

#include "../check.h"

constexpr int n = 256;

__device__ int lane() { return threadIdx.x % warpSize; }

#pragma acc routine seq
static int twice(int x) { return 2 * x; }

template <class Value> __global__ void add_reversed(Value *values, int *calls) {
  __shared__ Value tile[64];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = values[i];
  __syncthreads();
  values[i] = twice(tile[63 - threadIdx.x]);
  if (lane() == 0)
    atomicAdd(calls, 1);
}

template <class Value> void both() {
  Value values[n];
  int calls[1] = {0}, blocks = 0;
#pragma acc data copyout(values) copy(calls)
  {
    // Only the launch reads `blocks`.
#pragma acc kernels
    for (int i = 0; i < n; i++) {
      values[i] = i;
      blocks += i % 64 == 0;
    }
#pragma acc host_data use_device(values, calls)
    add_reversed<<<blocks, dim3(64), 0, nullptr>>>(values, calls);
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      values[i] += 1;
  }
  CHECK_EACH(n, values[i] == 2 * (i ^ 63) + 1);
  CHECK(calls[0] == n / 32);
}

int main() {
  both<int>();
  both<double>();
  return verdict();
}
