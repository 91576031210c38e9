// Right regions agree with the host, whose turn leaves no trace.
// flags: -gpu=autocompare -fopenmp -lm

#include "../check.h"
#include <math.h>
#include <stdlib.h>

enum { N = 1000 };
static const double weights[3] = {0.25, 0.5, 0.25};
static int offset = 3;

#pragma acc routine seq
static int shifted(int i) { return i + offset; }

struct Particles {
  char tag;
  int count;
  float *speed;
};

static void each_region_runs_once(void) {
  static int counts[N];
  double sum = 1;
#pragma acc data copy(counts)
  for (int step = 0; step < 3; ++step) {
#pragma acc parallel loop async reduction(+ : sum)
    for (int i = 0; i < N; ++i) {
      counts[i] += shifted(i);
      sum += sin(i) * sin(i) * weights[i % 3];
    }
#pragma acc wait
    CHECK(counts[1] == 0);
  }
  CHECK_EACH(N, counts[i] == 3 * (i + 3));
  double expected = 1;
  for (int i = 0; i < N; ++i)
    expected += 3 * sin(i) * sin(i) * weights[i % 3];
  CHECK(fabs(sum - expected) < 1e-9);
}

static void scalars_between_kernels(void) {
  int a[N] = {0}, steps = 0;
#pragma acc kernels
  while (steps < 4) {
    for (int i = 0; i < N; ++i)
      a[i] += steps;
    ++steps;
  }
  CHECK(steps == 4);
  CHECK_EACH(N, a[i] == 6);
}

static void attached_data(void) {
  struct Particles *all = malloc(sizeof *all);
  *all = (struct Particles){'p', N, calloc(N, sizeof(float))};
#pragma acc enter data copyin(all[0 : 1], all->speed[0 : N])
  for (int step = 0; step < 2; ++step) {
#pragma acc parallel loop present(all)
    for (int i = 0; i < N; ++i)
      all->speed[i] += expf(i * 0.001F);
  }
#pragma acc exit data copyout(all->speed[0 : N]) delete (all[0 : 1])
  CHECK_EACH(N, fabsf(all->speed[i] - 2 * expf(i * 0.001F)) < 1e-4F);
  free(all->speed);
  free(all);
}

static void threads_share_an_array(void) {
  static int a[4 * N];
#pragma acc data create(a)
  {
#pragma omp parallel for num_threads(4)
    for (int part = 0; part < 4; ++part) {
#pragma acc parallel loop async(part)
      for (int i = part * N; i < (part + 1) * N; ++i)
        a[i] = 2 * i;
#pragma acc update self(a[part * N : N]) async(part)
    }
#pragma acc wait
  }
  CHECK_EACH(4 * N, a[i] == 2 * i);
}

int main(void) {
  each_region_runs_once();
  scalars_between_kernels();
  attached_data();
  threads_share_an_array();
  return verdict();
}
