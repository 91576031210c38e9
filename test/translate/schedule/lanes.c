// A marked inner loop gets the lanes if it walks memory better than the loop around it.
// RUN: %acc2cuda -Minfo=accel %s -o %t.cu 2>&1 | FileCheck %s

void sums(int n, const double *a, double *of_rows, double *of_columns) {
#pragma acc parallel loop present(a, of_rows)
  for (int i = 0; i < n; i++) {
    double sum = 0;
#pragma acc loop reduction(+:sum)
    // CHECK: [[@LINE+1]]:5: remark: loop over 'j': gang, vector (blockIdx.y, threadIdx.x)
    for (int j = 0; j < n; j++)
      sum += a[i * n + j];
    of_rows[i] = sum;
  }

#pragma acc parallel loop present(a, of_columns)
  for (int j = 0; j < n; j++) {
    double sum = 0;
#pragma acc loop reduction(+:sum)
    // CHECK: [[@LINE+1]]:5: remark: loop over 'i': seq
    for (int i = 0; i < n; i++)
      sum += a[i * n + j];
    of_columns[j] = sum;
  }
}
