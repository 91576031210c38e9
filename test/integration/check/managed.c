// -acc-check with a managed heap, whose data has one copy and no name.
//
// RUN: %cc -acc=emulate -gpu=managed -acc-check %s -o %t
// RUN: not %t wrong 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %t 2>&1 | count 0

#include <stdlib.h>

int main(int argc, char **argv) {
  const int wrong = argc > 1;
  int *counts = calloc(100, sizeof *counts);
#pragma acc parallel loop gang vector async(1)
  for (int i = 0; i < 100; ++i)
    counts[wrong ? i / 2 : i] += 1;
  // CHECK: managed.c:[[@LINE-1]]: error: iterations of a parallel loop conflict on managed memory
#pragma acc wait(1) if(!wrong)
  return counts[0] != 1;
  // CHECK: managed.c:[[@LINE-1]]: error: the host read managed memory that a kernel may still be using
  // CHECK: #pragma acc wait(1)
}
