// Each optimisation applies, and says so, only on one side of its condition, and never at -O0.
// RUN: %acc2cuda -Minfo=accel %s -o %t.cu 2>&1 | grep -E 'tile of outputs|gathers|average|unrolled|waits only' > %t.said
// RUN: FileCheck %s --implicit-check-not='remark: ' < %t.said
// RUN: %acc2cuda -Minfo=accel %s -o %t.cu -- -O0 2>&1 | not grep -E 'tile of outputs|gathers|average|unrolled|waits only'

double now(void);

void product(int n, const float *restrict a, const float *restrict b, float *restrict c) {
#pragma acc parallel loop collapse(2) present(a, b, c)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      // CHECK: :[[@LINE+2]]:7: remark: in a large nest, each thread runs this loop for a tile of outputs
      // CHECK: :[[@LINE+1]]:7: remark: unrolled 8 times
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

// Its inner loop differs from one output to the next.
void triangular(int n, const float *restrict a, const float *restrict b, float *restrict c) {
#pragma acc parallel loop collapse(2) present(a, b, c)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < i; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

void count(int n, const int *keys, int *counts, int *slots) {
#pragma acc parallel loop present(keys, counts)
  for (int i = 0; i < n; i++) {
    // CHECK: :[[@LINE+1]]:1: remark: each gang gathers its updates of 'counts' in shared memory
#pragma acc atomic
    counts[keys[i]]++;
  }
  now();
#pragma acc parallel loop present(keys, counts, slots)
  for (int i = 0; i < n; i++) {
#pragma acc atomic capture
    slots[i] = counts[keys[i]]++;
  }
}

void rows(int n, const int *start, const double *values, double *restrict sums) {
#pragma acc parallel loop present(start, values, sums)
  for (int i = 0; i < n; i++) {
    double sum = 0;
#pragma acc loop vector reduction(+:sum)
    // CHECK: :[[@LINE+1]]:5: remark: the vector length is chosen at launch, from the average length of a row of 'values'
    for (int k = start[i]; k < start[i + 1]; k++)
      sum += values[k];
    sums[i] = sum;
  }
  now();
#pragma acc parallel loop num_gangs(4) present(start, values, sums)
  for (int i = 0; i < n; i++) {
    double sum = 0;
#pragma acc loop vector reduction(+:sum)
    for (int k = start[i]; k < start[i + 1]; k++)
      sum += values[k];
    sums[i] = sum;
  }
}

void pairs(int n, const float *restrict at, float *restrict force) {
#pragma acc parallel loop present(at, force)
  for (int i = 0; i < n; i++) {
    float sum = 0;
#pragma acc loop seq
    // CHECK: :[[@LINE+1]]:5: remark: unrolled 8 times
    for (int j = 0; j < n; j++)
      sum += at[j] - at[i];
#pragma acc loop seq
    // CHECK: :[[@LINE+1]]:5: remark: unrolled 8 times
    for (int j = 0; j < n; j++)
      force[i] += sum * at[j];
  }
}

void spread_out(int n, float **at, float *force) {
#pragma acc parallel loop present(at, force)
  for (int i = 0; i < n; i++)
#pragma acc loop seq
    for (int j = 0; j < n; j++)
      force[i] += at[i][j];
}

static void step(int n, double *a) {
#pragma acc parallel loop present(a)
  for (int i = 0; i < n; i++)
    a[i] += 1;
}

void timed(int n, double *a, double times[10]) {
#pragma acc enter data copyin(a[0:n])
  for (int round = 0; round < 10; round++)
    // CHECK: :[[@LINE-1]]:3: remark: up to line {{[0-9]+}}, the host waits only for results
    step(n, a);
  for (int round = 0; round < 10; round++) {
    step(n, a);
    times[round] = now();
  }
}
