/* Pragmas for other builds stand above and below directives.
   flags: -fopenmp */
#include <assert.h>

#define IVDEP _Pragma("GCC ivdep")
#define THREADS _Pragma("omp parallel for")
#define DEVICE _Pragma("acc parallel loop copy(a)")

enum { N = 64 };

#pragma acc routine vector
static void bump(int *a) {
#pragma GCC unroll 2
#pragma acc loop vector
  for (int i = 0; i < N; i++)
    a[i]++;
}

int main(void) {
  int a[N] = {0}, count = 0;
#pragma GCC ivdep
#pragma acc parallel loop copy(a)
  for (int i = 0; i < N; i++) {
    // clang-format off
#pragma GCC unroll \
    4 /* the hint goes */
#pragma acc loop seq
    // clang-format on
    for (int j = 0; j < 4; j++)
      a[i]++;
  }
#pragma omp parallel for reduction(+ : count)
#pragma acc parallel loop copy(a) reduction(+ : count)
  for (int i = 0; i < N; i++)
    count += a[i]++;
#pragma acc parallel loop copy(a)
#pragma omp parallel for simd
  for (int i = 0; i < N; i++)
    a[i]++;
#pragma omp simd
#pragma acc data copy(a)
#pragma acc kernels
#pragma GCC ivdep
  for (int i = 0; i < N; i++)
    a[i]++;
  IVDEP DEVICE for (int i = 0; i < N; i++) a[i]++;
  DEVICE IVDEP for (int i = 0; i < N; i++) a[i]++;
  THREADS DEVICE for (int i = 0; i < N; i++) a[i]++;
  _Pragma("unroll(2)") DEVICE for (int i = 0; i < N; i++) a[i]++;
#pragma acc parallel loop copy(a)
#pragma unroll 2
  for (int i = 0; i < N; i++)
    a[i]++;
#pragma acc parallel num_gangs(1) copy(a)
  bump(a);
#pragma acc parallel loop copy(count)
#pragma omp parallel for
  for (int i = 0; i < N; i++) {
#pragma omp atomic
#pragma acc atomic
    count++;
#pragma acc atomic update
#pragma omp atomic update
    count += 2;
  }
  assert(count == 7 * N);
  for (int i = 0; i < N; i++)
    assert(a[i] == 13);
}
