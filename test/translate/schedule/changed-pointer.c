// A kernels region cannot change a pointer that the routines it calls read.
// RUN: not %acc2cuda %s -o %t.cu 2>&1 | FileCheck %s

int *now, *next;

static int at(int i) { return now[i]; }

void step(int n) {
  // CHECK: [[@LINE+1]]:1: error: this region changes its own copy of the pointer 'now'
#pragma acc kernels present(now, next)
  {
    now = next;
    for (int i = 0; i < n; i++)
      next[i] = at(i) + 1;
  }
}
