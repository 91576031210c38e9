// A lambda would miss the copy of a global that a region makes with no clause.
// RUN: not %acc2cuda %s -o %t.cu 2>&1 | FileCheck %s --implicit-check-not=error:

#include <numeric>

int scale;

void fill(int *a) {
#pragma acc parallel loop copyout(a[0:100])
  for (int i = 0; i < 100; i++) {
    scale = i;
    // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: a lambda cannot capture the private copy of the global 'scale'
    a[i] = [&] { return scale; }();
    // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: a lambda cannot capture the private copy of the global 'scale'
    a[i] = std::accumulate(a + i, a + i + 1, 0, [&](int sum, int x) { return sum + x * scale; });
  }
#pragma acc parallel loop copyout(a[0:100])
  for (int i = 0; i < 100; i++)
    a[i] = [&] { return scale; }();
}
