// A loop that reads one time level and writes another is parallel whichever comes first in memory,
// though both of its bounds are variables.
//
// RUN: %acc2cuda -Minfo=accel %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='parallel if' --implicit-check-not=warning:

void levels(int lo, int hi, int old, int next, float (*u)[100]) {
#pragma acc parallel loop present(u)
  for (int x = lo; x <= hi; x++) // CHECK: :[[@LINE]]:3: remark: loop over 'x': gang, vector
    u[next][x] = u[old][x - 1] + u[old][x + 1];
}

void flat_levels(int lo, int hi, int n, int old, int next, float *u) {
#pragma acc parallel loop present(u)
  for (int x = lo; x <= hi; x++) // CHECK: :[[@LINE]]:3: remark: loop over 'x': gang, vector
    u[next * n + x] = u[old * n + x - 1] + u[old * n + x + 1];
}
