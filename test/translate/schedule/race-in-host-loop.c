// A marked loop whose iterations surely meet, for some pass of the loop around it, gets a warning.
// RUN: %acc2cuda %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not=warning:

void relax(int n, int (*a)[100]) {
#pragma acc parallel copy(a[0:n])
  for (int k = 0; k < n; k++) {
#pragma acc loop
    // CHECK: [[@LINE+1]]:5: warning: this loop runs in parallel as marked, but 'a' carries
    for (int i = 0; i < n; i++)
      a[i][0] += a[k][0];
#pragma acc loop
    for (int i = k + 1; i < n; i++)
      a[i][1] += a[k][1];
  }
}
