// Every decision about a kernels region has a remark at its line.
// RUN: %acc2cuda -Minfo=accel %s -o %t.cu 2>&1 | FileCheck %s

#include <math.h>

double largest(int n, const double *restrict from, double *restrict to) {
  double most = 0;
  // CHECK-DAG: :[[@LINE+2]]:1: remark: copyin(from[0:(n > 0 ? n : 0)]), implicit
  // CHECK-DAG: :[[@LINE+1]]:1: remark: copyout(to[0:(n > 0 ? n : 0)]), implicit
#pragma acc kernels
  // CHECK-DAG: :[[@LINE+2]]:3: remark: loop over 'i': gang, vector(256) (blockIdx.x, threadIdx.x)
  // CHECK-DAG: :[[@LINE+1]]:3: remark: reduction(max:most), inferred
  for (int i = 0; i < n; i++) {
    to[i] = from[i];
    most = fmax(most, from[i]);
  }
  return most;
}

void overlap(int n, double *to, const double *from) {
#pragma acc kernels present(to, from)
  // CHECK: :[[@LINE+1]]:3: remark: parallel if {{.*}} do not overlap, which is checked at launch
  for (int i = 0; i < n; i++)
    to[i] = from[i + 1];
}

void columns_first(double grid[100][100]) {
#pragma acc kernels
  // CHECK: :[[@LINE+1]]:3: remark: interchanged: this loop walks memory in the smallest steps
  for (int x = 0; x < 100; x++)
    for (int y = 0; y < 100; y++)
      grid[y][x] = 0;
}

void prefix_sum(double a[100]) {
  // CHECK: :[[@LINE+1]]:1: warning: this region runs on one thread of the device
#pragma acc kernels
  // CHECK: :[[@LINE+1]]:3: remark: loop over 'i': seq: {{.*}}a[i - 1]
  for (int i = 1; i < 100; i++)
    a[i] += a[i - 1];
}

void scatter(int n, const int *restrict place, double *restrict a) {
  // CHECK: :[[@LINE+1]]:1: remark: present(a), implicit: its bounds cannot be inferred
#pragma acc kernels
  // CHECK: :[[@LINE+1]]:3: remark: loop over 'i': seq: {{.*}}a[place[i]]{{.*}}independent
  for (int i = 0; i < n; i++)
    a[place[i]] = i;
}

void steps(int n, double *a) {
  for (int step = 0; step < 10; step++) {
    // CHECK: :[[@LINE+1]]:1: remark: unless it is present, this data moves on every pass of the loop at line [[@LINE-1]]; {{.*}}#pragma acc data copy(a[0:8 * n])
#pragma acc kernels copy(a[0:8 * n])
    // CHECK: :[[@LINE+1]]:5: remark: uncoalesced: neighbouring threads take neighbouring values of 'i'
    for (int i = 0; i < n; i++)
      a[8 * i] += 1;
  }
}

void converge(double a[100], const int go[1]) {
  double total = 0;
#pragma acc kernels
  // CHECK: :[[@LINE+1]]:10: remark: the host waits here for the device's 'total'
  while (total < 5)
    for (int i = 0; i < 100; i++)
      total += ++a[i];
#pragma acc kernels
  // CHECK: :[[@LINE+1]]:3: warning: this code runs in one gang
  while (go[0] && a[0] < 9)
    for (int i = 0; i < 100; i++)
      a[i]++;
}

struct row {
  double *data, *spare;
};

void members(int n, struct row *to, struct row from) {
#pragma acc kernels present(to, from)
  // CHECK: :[[@LINE+1]]:3: remark: parallel if 'to.data' and 'from.data' do not overlap
  for (int i = 0; i < n; i++)
    to->data[i] = from.data[i];
}
