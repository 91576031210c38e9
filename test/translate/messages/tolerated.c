// What the specification forbids but real programs do: a warning, and an error if strict.
// RUN: %S/Inputs/expect %acc2cuda %s %t.cu
// RUN: %S/Inputs/expect %acc2cuda %s %t.cu -acc=strict

#define FOR(i) for (int i = 0; i < n; i++)

void spellings(int n, float *a, float s) {
#pragma acc parallel loop gang(8) // warning at 'gang': only in 'kernels'
  FOR(i) a[i] = 0;
#pragma acc parallel loop reduction(-:s) // warning at '-': taken as '+'
  FOR(i) s -= a[i];
#pragma acc host_data use_device(a[0:n]) // warning at 'a[': not a section
  a[0] = 0;
}

void loops(int n, float *a) {
#pragma acc parallel loop gang vector
  FOR(i)
#pragma acc loop vector // warning at 'vector': is taken
    FOR(j) a[i * n + j] = 0;
#pragma acc kernels loop independent gang
  FOR(i)
#pragma acc loop independent gang vector
    FOR(j) a[i * n + j] = 0;
#pragma acc parallel
#pragma acc loop vector(32) // warning at '32': only allowed in kernels
  FOR(i) a[i] = 0;
#pragma acc kernels vector_length(64)
#pragma acc loop vector(32) // warning at '32': both give a size
  FOR(i) a[i] = 0;
#pragma acc parallel loop tile(n) // warning at 'n)': constant
  FOR(i) a[i] = 0;
#pragma acc parallel loop collapse(2)
  FOR(i) { // warning at '{': not tightly nested
    int row = i * n;
    FOR(j) a[row + j] = 0;
  }
#pragma acc parallel loop collapse(2)
  FOR(i)
    for (int j = 0; j < i; j++) a[i * n + j] = 0; // warning at 'for': trip count
}

#pragma acc routine seq
void in_order(int n, float *a) {
#pragma acc loop vector // warning at 'vector': seq routine
  FOR(i) a[i] = 0;
}

struct sums { float total; };

void others(int n, float *a, struct sums s) {
#pragma acc parallel loop reduction(+:s.total) // warning at 's.': may not be a member
  FOR(i) s.total += a[i];
#pragma acc data copy(a[0:n])
  if (n) return; // warning at 'return': leaves the data construct
  switch (n) {
  case 1:
#pragma acc update self(a[0:n]) // warning at '#pragma': after a label
    break;
  }
}

void on_kernels(int n, float *a, float t, float s) {
#pragma acc kernels private(t) // warning at 'private': gets its own copy
  FOR(i) a[i] = t = i;
#pragma acc kernels reduction(+:s) // warning at 'reduction': the loop that accumulates
  FOR(i) s += a[i];
}
