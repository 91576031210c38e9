// A kernel written by hand, and its launch.

static __global__ void square(long *values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    values[i] *= values[i];
}

extern "C" void square_on_device(long *values, int count) {
  square<<<(count + 255) / 256, 256>>>(values, count);
}
