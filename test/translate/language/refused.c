// C that no device can run is refused at the user's line.
// RUN: not %acc2cuda %s 2>&1 | FileCheck %s --implicit-check-not=error:

#include <stdio.h>

#pragma acc routine seq
int next(void) {
  // CHECK: refused.c:[[@LINE+2]]:14: error: the static variable 'last' would be shared
  // CHECK: note: 'next' is a routine
  static int last;
  return ++last;
}

void work(int n, int *out) {
#pragma acc parallel loop copyout(out[0 : n])
  for (int i = 0; i < n; i++) {
    // CHECK: [[@LINE+1]]:9: error: device code cannot declare the variable-length array 'scratch'
    int scratch[n];
    scratch[0] = i;
    // CHECK: [[@LINE+1]]:5: error: 'fopen' is not available on the device
    fopen("log", "w");
    // CHECK: [[@LINE+1]]:5: error: the host's assembly language cannot run on the device
    __asm__("nop");
    out[i] = scratch[0];
  }
}
