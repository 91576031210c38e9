// One thread evaluates an expression, and runs a cleanup handler.
// RUN: %S/Inputs/expect %acc2cuda %s %t.cu

void fill(int n, float *a, int *next) {
#pragma acc parallel deviceptr(a)
  a[0] = ({
#pragma acc loop gang
    for (int i = 0; i < n; i++) a[i] = i; // error at 'for': one thread evaluates a statement expression
    1;
  });
#pragma acc serial deviceptr(a, next)
#pragma acc atomic
  a[0] += ({ // error at '({': an operand of an atomic construct cannot hold a directive
#pragma acc atomic
    ++*next;
    1;
  });
}

static void count(float **row) { ++**row; }

void rows(float *a) {
#pragma acc parallel loop gang deviceptr(a)
  for (int i = 0; i < 8; i++) {
    float *row __attribute__((cleanup(count))) = a + 64 * i; // error at 'float': a variable with a cleanup handler
#pragma acc loop vector
    for (int k = 0; k < 64; k++)
      row[k] = k;
  }
}
