// A marked loop whose accesses are far apart is checked at launch. A recurrence runs in order.
// RUN: %acc2cuda -Minfo=accel %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not=warning:

void halo(int n, int *a) {
#pragma acc parallel loop present(a)
  // CHECK: [[@LINE+1]]:3: remark: parallel if {{.*}}1024{{.*}}, which is checked at launch
  for (int i = 0; i < n; i++)
    a[i + 1024] = a[i];
}

void recurrence(int n, int *a) {
  // CHECK: [[@LINE+1]]:1: warning: this region runs on one thread
#pragma acc parallel loop present(a)
  // CHECK: [[@LINE+1]]:3: warning: this loop is marked parallel, but runs in order
  for (int i = 0; i < n; i++)
    a[i + 1024] = a[i] + a[i + 1022];
}

void recurrence_in_one_level(int lo, int hi, int n, int now, float *u) {
  // CHECK: [[@LINE+1]]:1: warning: this region runs on one thread
#pragma acc parallel loop present(u)
  // CHECK: [[@LINE+1]]:3: warning: this loop is marked parallel, but runs in order
  for (int x = lo; x <= hi; x++)
    u[now * n + x] = u[now * n + x - 2];
}
