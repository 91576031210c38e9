// Loops that do not fit their directives, or the loops around them.
// RUN: %S/Inputs/expect %acc2cuda %s %t.cu

#define FOR(i) for (int i = 0; i < n; i++)

void shapes(int n, float *a) {
#pragma acc parallel loop
  while (n--) a[n] = 0; // error at 'while': needs a for loop
#pragma acc parallel loop
  for (float x = 0; x < n; x++) a[0] = x; // error at 'for': not an integer
#pragma acc parallel loop
  for (int i = 1; i < n; i *= 2) a[i] = 0; // error at 'i *=': cannot be shared out
#pragma acc parallel loop
  for (int i = 0; i < n; i--) a[i] = 0; // error at 'i--': towards its bound
#pragma acc parallel loop
  for (int i = 0; a[i] > 0; i++) a[i] = 0; // error at 'a[i] >': does not compare
#pragma acc parallel loop
  for (int i = 0; i < n; i++) a[i++] = 0; // error at 'a[i++]': assigns its index
#pragma acc parallel loop
  FOR(i) if (a[i] < 0) break; // error at 'break': cannot be shared out
#pragma acc parallel loop
  for (int i = n--; i < 9; i++) a[i] = 0; // error at 'n--': its start has a side effect
#pragma acc parallel loop reduction(+:n) // error at 'n)': starts from 'n'
  for (int i = n; i < 9; i++) n += i;
#pragma acc parallel loop collapse(3) // error at 'collapse': the nest has 2
  FOR(i) FOR(j) a[i * n + j] = 0;
#pragma acc parallel loop tile(4, 4) // error at 'tile': the nest has 1
  FOR(i) a[i] = 0;
#pragma acc parallel loop collapse(force:2) // error at 'collapse': more than one loop
  FOR(i) { FOR(j) a[i * n + j] = 0; FOR(j) a[i * n + j]++; }
#pragma acc parallel loop collapse(force:2)
  FOR(i) {
#pragma acc atomic // error at '#pragma': between the loops
    a[0]++;
    FOR(j) a[i * n + j] = 0;
  }
}

#pragma acc routine worker
void by_workers(float *a);

void levels(int n, float *a) {
#pragma acc parallel loop vector
  FOR(i)
#pragma acc loop gang // error at 'gang': cannot stand in a vector loop
    FOR(j) a[i * n + j] = 0;
#pragma acc serial loop vector
  FOR(i)
#pragma acc loop worker // error at 'worker': cannot stand in a vector loop
    FOR(j) a[i * n + j] = 0;
#pragma acc parallel loop gang(dim:1)
  FOR(i)
#pragma acc loop gang(dim:2) // error at 'gang': cannot stand in a gang loop
    FOR(j) a[i * n + j] = 0;
#pragma acc parallel loop gang worker
  FOR(i) by_workers(a + i); // error at 'by_workers': is a worker routine
#pragma acc kernels
#pragma acc loop gang(dim:2) // error at 'gang': not allowed in 'kernels'
  FOR(i) a[i] = 0;
#pragma acc kernels
  FOR(i)
#pragma acc loop vector(i + 1) // error at 'i + 1': must not change
    FOR(j) a[i * n + j] = 0;
}

void reductions(int n, float *a, float s) {
#pragma acc parallel loop gang reduction(+:s)
  FOR(i)
#pragma acc loop vector reduction(*:s) // error at 's)': another operator
    FOR(j) s *= a[j];
#pragma acc parallel num_gangs(2, 2) copy(s)
#pragma acc loop gang reduction(+:s) // error at 'reduction': one dimension
  FOR(i) s += a[i];
}

float total;
#pragma acc declare create(total)

#pragma acc routine gang
void orphan(int n, float *a) {
#pragma acc loop gang reduction(+:total) // error at 'total': only into a private
  FOR(i) total += a[i];
}
