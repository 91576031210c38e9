// long double is computed as double, with one warning, and its data keeps the host's format.
// RUN: %acc2cuda %s 2>%t.err | FileCheck %s
// RUN: FileCheck %s --check-prefix=MESSAGE --implicit-check-not=warning: <%t.err

// CHECK: __global__ void {{.*}}(acc2cuda::LongDouble *values
// CHECK: values[i] = values[i] * 0.5;
void halve(long double *values, int n) {
#pragma acc parallel loop copy(values[0 : n])
  for (int i = 0; i < n; i++)
    // MESSAGE: [[@LINE+1]]:5: warning: the device computes long double with the precision and range of double
    values[i] = values[i] * 0.5L;
}
