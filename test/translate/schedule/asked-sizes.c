// num_gangs and num_workers yield only where a gang, worker and vector nest cannot tell.
// RUN: %acc2cuda -Minfo=accel %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not='whole grid'
// RUN: %acc2cuda -Minfo=accel %s -o %t.cu -- -O0 2>&1 | not grep 'whole grid'

int a[9][9][9], total[9];

void nests(int n) {
// CHECK: [[@LINE+1]]:1: remark: the nest takes the whole grid
#pragma acc parallel loop gang num_gangs(n) num_workers(4)
  for (int k = 0; k < n; k++)
#pragma acc loop worker
    for (int j = 0; j < n; j++)
#pragma acc loop vector
      // CHECK: [[@LINE+1]]:7: remark: loop over 'i': gang, vector{{.*}}(blockIdx.x, threadIdx.x)
      for (int i = 0; i < n; i++)
        a[k][j][i] = i;

#pragma acc parallel loop gang num_gangs(1)
  for (int k = 1; k < n; k++)
#pragma acc loop worker
    for (int j = 0; j < n; j++)
#pragma acc loop vector
      for (int i = 0; i < n; i++)
        a[k][j][i] = a[k - 1][j][i];

#pragma acc parallel loop gang num_gangs(n)
  for (int k = 0; k < n; k++) {
    total[k]++;
#pragma acc loop worker
    for (int j = 0; j < n; j++)
#pragma acc loop vector
      for (int i = 0; i < n; i++)
        a[k][j][i] = total[k];
  }
}
