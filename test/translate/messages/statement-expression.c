// No statement of the tree would hold a directive that stands in an expression.
// RUN: %S/Inputs/expect %acc2cuda %s %t.cu

void fill(int n, float *a) {
  a[0] = ({
#pragma acc parallel loop // error at '#pragma': statement expression
    for (int i = 0; i < n; i++) a[i] = i;
    1;
  });
}
