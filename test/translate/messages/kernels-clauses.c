// Clauses on `kernels` that have no one meaning are refused.
// RUN: not %acc2cuda %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not=error:

void shared(int n, int *a) {
  int work[8];
#pragma acc kernels private(work) present(a)
  {
#pragma acc loop independent
    // CHECK: [[@LINE+1]]:5: error: this independent loop changes 'work'
    for (int i = 0; i < n; i++)
      work[a[i]] = i;
    for (int i = 0; i < n; i++)
      a[i] = work[i % 8];
  }
}

void histogram(int n, const int *a, int *counts) {
#pragma acc kernels reduction(+:counts[0:8]) present(a)
  {
    counts[0] = 0;
#pragma acc loop independent
    // CHECK: [[@LINE+1]]:5: error: other code in the region uses 'counts' too
    for (int i = 0; i < n; i++)
      counts[a[i]]++;
  }
}
