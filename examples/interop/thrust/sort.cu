// Thrust's templates need nvcc, so they have a file of their own.

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

void sortOnDevice(int *keys, int count) { thrust::sort(thrust::device, keys, keys + count); }
