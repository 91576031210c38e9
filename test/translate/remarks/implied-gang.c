// Only a loop that gets the gangs without naming them has the remark.
// RUN: %acc2cuda -Minfo=accel %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not='is implied'

void fill(int n, float a[][64]) {
#pragma acc parallel loop vector present(a)
  // CHECK: [[@LINE+1]]:3: remark: 'gang' is implied on the outermost loop
  for (int i = 0; i < n; i++)
    a[0][i] = 0;
#pragma acc parallel loop gang present(a)
  for (int i = 0; i < n; i++)
#pragma acc loop vector
    for (int j = 0; j < 64; j++)
      a[i][j] = 0;
}
