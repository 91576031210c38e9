// A region's scalars and pointers have their last values for whatever reads them afterwards.
// flags: -fopenmp

#include "../check.h"

#include <omp.h>

enum { N = 500 };

static int ones[N];
static int cleaned;

static void keep(const int *value) { cleaned = *value; }

static void cleanup_handler(void) {
  __attribute__((cleanup(keep))) int sum = 0;
#pragma acc kernels
  for (int i = 0; i < N; i++)
    sum += ones[i];
}

static void openmp(void) {
  int sum = 0;
#pragma acc kernels
  for (int i = 0; i < N; i++)
    sum += ones[i];
#pragma omp parallel private(sum)
  sum = 0;
  CHECK(sum == N);

  int threads = 1;
  int team = 0;
#pragma acc kernels
  for (int i = 0; i < 2; i++)
    threads += ones[i];
#pragma omp parallel num_threads(threads)
#pragma omp single
  team = omp_get_num_threads();
  CHECK(team == 3);

  int shared = 0;
  int seen = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
#pragma acc kernels
    for (int i = 0; i < N; i++)
      shared += ones[i];
#pragma omp barrier
  } else {
#pragma omp barrier
    seen = shared;
  }
  CHECK(seen == N);
}

static void pointers(void) {
  static int one[N];
  static int other[N + 1];
  int *now = one;
  int *next = other;
#pragma acc kernels copy(now[0 : N], next[0 : N])
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < N; i++)
      next[i] = now[i] + i;
    int *held = now;
    now = next;
    next = held;
  }
  CHECK(now == other && next == one);
  CHECK_EACH(N, now[i] == 3 * i);

  int *found = 0;
  int *absent = one;
  int *end = one + 1;
#pragma acc kernels copy(one, other)
  for (int i = 0; i < 100; i++) {
    if (other[i] == 90)
      found = &other[i];
    if (other[i] < 0)
      absent = 0;
    *end++ = i;
  }
  CHECK(found == other + 30 && absent == one && end == one + 101);
}

static void constants(int scale) {
  static int sums[N];
  const int outer = 100 * scale;
#pragma acc kernels
  for (int step = 1; step < 4; step++) {
    const int inner = step * scale;
    const int *first = &inner;
    const int *second = &outer;
    for (int i = 0; i < N; i++)
      sums[i] += *first + *second;
  }
  CHECK_EACH(N, sums[i] == 306 * scale);
}

int main(void) {
  for (int i = 0; i < N; i++)
    ones[i] = 1;
  cleanup_handler();
  CHECK(cleaned == N);
  openmp();
  pointers();
  constants(2);
  return verdict();
}
