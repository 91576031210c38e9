// A declaration that is written anew for C++ cannot also hold what the lanes share.
// RUN: %S/Inputs/expect %acc2cuda %s %t.cu

void fill(int n, int *out) {
#pragma acc parallel loop gang present(out)
  for (int g = 0; g < 9; g++) {
    int(*rows)[n] = (int(*)[n])out, own[9]; // error at 'int': in a statement of its own
#pragma acc loop vector
    for (int i = 0; i < 9; i++)
      own[i] = i;
    rows[g][0] = own[8];
  }
}
