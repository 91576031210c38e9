// No statement of a constructor holds a directive that stands in a member initialiser.
// RUN: %S/Inputs/expect %acc2cuda %s %t.cu

struct Filled {
  int count;
  Filled(int n, float *a) : count(({
#pragma acc parallel loop // error at '#pragma': member initialiser
    for (int i = 0; i < n; i++) a[i] = i;
    n;
  })) {}
};
