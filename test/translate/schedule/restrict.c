// A parameter is __restrict__ only where the kernel writes its data and nothing else leads there,
// another thread included.
// RUN: %acc2cuda -Minfo=accel %s -o %t.cu 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s < %t.cu
// RUN: %acc2cuda %s -o %t.cu -- -O0 && FileCheck %s --check-prefix=PLAIN < %t.cu

// PLAIN: named_line{{[0-9]+}}(int (&x)[9], int (&y)[9])
// PLAIN-NOT: _separate

int x[9], y[9];

// CHECK: named_line{{[0-9]+}}(int (&__restrict__ x)[9], int (&y)[9])
void named(void) {
#pragma acc parallel loop
  // REMARK: [[@LINE+1]]:3: remark: the kernel declares 'x' __restrict__, since its arrays cannot
  for (int i = 0; i < 9; i++)
    x[i] = y[i];
}

// CHECK: pointers_line{{[0-9]+}}(int *a, int *b)
// CHECK-NOT: pointers_line{{[0-9]+}}_separate
void pointers(int *a, int *b) {
#pragma acc parallel loop present(a, b)
  for (int i = 0; i < 9; i++)
    a[i] = b[i];
}

// CHECK: checked_line{{[0-9]+}}(int *a, int *b)
// CHECK: checked_line{{[0-9]+}}_separate(int *__restrict__ a, int *b)
void checked(int *a, int *b) {
#pragma acc parallel loop present(a, b)
  // REMARK: [[@LINE+1]]:3: remark: the kernel declares 'a' __restrict__, where a check at launch
  for (int i = 0; i < 9; i++)
#pragma acc loop seq
    for (int k = 0; k < 9; k++)
      a[i] += b[k];
}

// CHECK: rows_line{{[0-9]+}}(int **b, int (&x)[9])
void rows(int **b) {
#pragma acc parallel loop present(b)
  for (int i = 0; i < 9; i++)
    x[i] = b[i][0];
}

// CHECK: promised_line{{[0-9]+}}(int *__restrict__ a, int *b)
void promised(int *restrict a, int *b) {
#pragma acc parallel loop present(a, b)
  for (int i = 0; i < 9; i++)
    a[i] = b[i];
}

// CHECK: copied_line{{[0-9]+}}(int *a, int *b)
void copied(int *restrict a) {
  int *b = a + 9;
#pragma acc parallel loop present(a, b)
  for (int i = 0; i < 9; i++)
    a[i] = b[i];
}

// A store that may be optimised away leaves an array that is only read.
// CHECK: unsure_line{{[0-9]+}}(int *__restrict__ a, int *b)
void unsure(int *restrict a, int *restrict b) {
#pragma acc parallel loop present(a, b)
  for (int i = 0; i < 9; i++) {
    a[i] += 1;
    if (a[i] > 0)
      b[i] = 0;
  }
}

// CHECK: team_line{{[0-9]+}}(int *a, const int *b)
void team(int *restrict a, const int *restrict b) {
#pragma acc parallel loop gang present(a, b)
  for (int g = 0; g < 9; g++) {
    a[g * 99] = 0;
#pragma acc loop vector
    for (int i = 1; i < 99; i++)
      a[g * 99 + i] = a[g * 99] + b[i];
  }
}
