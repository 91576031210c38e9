// long double is a class on the device, and a constant is spelt by its bits.
// RUN: %acc2cuda %s | FileCheck %s
// RUN: not %acc2cuda -DREFUSED %s 2>&1 | FileCheck %s --check-prefix=REFUSED --implicit-check-not=error:

#include <complex.h>
#include <math.h>

// CHECK: __global__ void {{.*}}(acc2cuda::LongDouble *values
// CHECK: values[i] = values[i] * ACC2CUDA_LONG_DOUBLE(0xcccccccccccccccd, 0x3ffb, 0.1L);
void scale(long double *values, int n) {
#pragma acc parallel loop copy(values[0 : n])
  for (int i = 0; i < n; i++) {
    values[i] = values[i] * 0.1L;
#ifdef REFUSED
    // REFUSED: [[@LINE+1]]:17: error: the device has no 'erfl' of a long double
    values[i] = erfl(values[i]) + sin(values[i]);
    // REFUSED: [[@LINE+1]]:17: error: the device has no 'cabsl'
    values[i] = cabsl(values[i]);
#endif
  }
}
