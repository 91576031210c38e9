// Between levels, one thread changes memory and all threads reach the barrier.
// RUN: %acc2cuda %s | grep -v '^#line' | FileCheck %s

void normalise(int n, float rows[][512], float *sums) {
#pragma acc parallel loop gang vector_length(64) present(rows, sums)
  for (int i = 0; i < n; i++) {
    float sum = 0;
#pragma acc loop vector reduction(+:sum)
    for (int j = 0; j < 512; j++)
      sum += rows[i][j];
    sums[i] = sum;
#pragma acc loop vector
    for (int j = 0; j < 512; j++)
      rows[i][j] /= sums[i];
  }
}

// CHECK: i: gang (blockIdx.x)
// CHECK: j: vector(64) (threadIdx.x)
// CHECK: for (int i : acc::gang_loop(0, n)
// CHECK:   for (int j : acc::vector_loop(0, 512)
// CHECK:   acc::combine<acc::Sum, acc::Vector>(sum);
// CHECK:   if (acc::single<acc::Block>()) {
// CHECK-NEXT: sums[i] = sum;
// CHECK-NEXT: }
// CHECK-NEXT: acc::sync<acc::Block>();
// CHECK:   rows[i][j] /= sums[i];
