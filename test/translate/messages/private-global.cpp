// A lambda that becomes a pointer captures nothing, so it cannot see a private copy of a global.
// RUN: not %acc2cuda %s 2>&1 | FileCheck %s --implicit-check-not=error:

static unsigned work[4];

void fill(unsigned *a) {
#pragma acc parallel loop private(work) copyout(a[0:40])
  for (int i = 0; i < 40; i++) {
    work[1] = i;
    // CHECK: :[[@LINE+1]]:38: error: this lambda cannot capture the private copy of the global 'work'; pass it as an argument
    unsigned (*read)() = [] { return work[1]; };
    a[i] = read();
  }
}
