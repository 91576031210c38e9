// A lambda captures no global, so it cannot see a private copy of one.
// RUN: not %acc2cuda %s 2>&1 | FileCheck %s --implicit-check-not=error:

static unsigned work[4], total;

void fill(unsigned *a) {
#pragma acc parallel loop private(work) copyout(a[0:40])
  for (int i = 0; i < 40; i++) {
    work[1] = i;
    // CHECK: :[[@LINE+1]]:25: error: a lambda cannot capture the private copy of the global 'work'; pass it as an argument, or bind a local reference to it
    a[i] = [&] { return work[1]; }();
  }
#pragma acc parallel copyout(a[0:40])
  {
#pragma acc loop reduction(+:total)
    for (int i = 0; i < 40; i++)
      // CHECK: :[[@LINE+1]]:13: error: a lambda cannot capture the private copy of the global 'total'
      [&] { total += i; }();
#pragma acc loop private(work)
    for (int i = 0; i < 40; i++) {
      auto &mine = work;
      mine[1] = i;
      a[i] = [&] { return mine[1]; }();
    }
#pragma acc loop
    for (int i = 0; i < 40; i++)
      a[i] = [&] { return work[2]; }();
  }
}
