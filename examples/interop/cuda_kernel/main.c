// Shares memory from cudaMalloc between regions and a hand-written kernel.
//
// deviceptr says that a pointer already holds a device address.
//
// targets: gpu

#include <cuda_runtime.h>
#include <stdio.h>

void square_on_device(long *values, int count);

int main(void) {
  const int count = 1000;
  long *values;
  if (cudaMalloc((void **)&values, count * sizeof *values) != cudaSuccess)
    return 1;

#pragma acc parallel loop deviceptr(values)
  for (int i = 0; i < count; i++)
    values[i] = i + 1;
  square_on_device(values, count);
  long sum = 0;
#pragma acc parallel loop deviceptr(values) reduction(+:sum)
  for (int i = 0; i < count; i++)
    sum += values[i];

  cudaFree(values);
  printf("the first %d squares add up to %ld\n", count, sum);
  return sum != (long)count * (count + 1) * (2 * count + 1) / 6;
}
