// Directives that stand where they may not, and jumps across them.
// RUN: %S/Inputs/expect %acc2cuda %s %t.cu

#include <openacc.h>

void jumps(int n, float *a) {
#pragma acc parallel
  if (n) return; // error at 'return': leaves the parallel construct
  while (n--) {
#pragma acc kernels
    if (a[n] < 0) continue; // error at 'continue': leaves the kernels construct
#pragma acc serial
    if (a[n] < 0) goto done; // error at 'goto': leaves the serial construct
  }
  if (n) goto inside;
#pragma acc parallel
  { inside: a[0] = 0; } // error at 'inside': jumps to this label
  switch (n) {
#pragma acc data copy(a[0:1])
    { case 1: a[0] = 1; } // error at 'case': jumps to this label
  }
done:;
}

void nesting(int n, float *a) {
#pragma acc parallel
  {
#pragma acc kernels // error at '#pragma': inside a compute construct
    a[0] = 0;
#pragma acc update self(a[0:n]) // error at '#pragma': inside a compute construct
#pragma acc init // error at '#pragma': inside a compute construct
#pragma acc set device_num(0) // error at '#pragma': inside a compute construct
  }
#pragma acc serial
  acc_shutdown(acc_device_nvidia); // error at 'acc_shutdown': device
}

void bodies(int n, float *a) {
  if (n)
#pragma acc update self(a[0:n]) // error at '#pragma': cannot be the body
  a[0] = 0;
  while (n--)
#pragma acc wait // error at '#pragma': cannot be the body
  a[n] = 0;
}

#pragma acc routine seq
void on_device(float *a) {
#pragma acc shutdown // error at '#pragma': which runs on the device
}

int global;
#pragma acc declare copy(global) // error at 'copy': outside a function

void declares(int n) {
  int local = n, twice = n;
  extern int elsewhere;
#pragma acc declare link(local) // error at 'local': extern
#pragma acc declare copyout(elsewhere) // error at 'elsewhere': extern
#pragma acc declare copyin(twice)
#pragma acc declare create(twice) // error at 'twice': already in a declare directive
}
