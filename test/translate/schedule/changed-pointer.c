// A kernels region does not hand back a pointer that it changes, and says so where that matters.
// RUN: %acc2cuda %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not=warning:

int swap(int n, int *a, int *b) {
  int *held;
  // CHECK: [[@LINE+1]]:1: warning: this region changes its own copy of the pointer 'a'
#pragma acc kernels present(a, b)
  {
    held = a;
    a = b;
    b = held;
    for (int i = 0; i < n; i++)
      a[i] = i;
  }
  return a[0];
}
