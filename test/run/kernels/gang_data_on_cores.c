// What a loop writes in a gang's own array is there after it, with -acc=multicore too.

#include "../check.h"

enum { N = 300, Bins = 8, Many = 80000 };

static void lanes_fill_it(void) {
  int own[N];
  int out[N];
#pragma acc parallel num_gangs(1) private(own) copyout(out)
  {
#pragma acc loop vector
    for (int i = 0; i < N; i++)
      own[i] = 3 * i;
#pragma acc loop vector
    for (int i = 0; i < N; i++)
      out[i] = own[N - 1 - i];
  }
  CHECK_EACH(N, out[i] == 3 * (N - 1 - i));
}

static void lanes_count_in_it(void) {
  int own[Bins] = {0};
  int third = 0;
#pragma acc parallel num_gangs(1) firstprivate(own) copyout(third)
  {
#pragma acc loop vector
    for (int i = 0; i < N * Bins; i++) {
#pragma acc atomic
      own[i % Bins]++;
    }
    third = own[3];
  }
  CHECK(third == N);
}

static void gangs_count_and_merge(void) {
  int named[Bins] = {0};
  int total[Bins] = {0};
#pragma acc parallel num_gangs(4) firstprivate(named) copy(total)
  {
    int local[Bins] = {0};
#pragma acc loop gang
    for (int i = 0; i < Many; i++)
      named[i % Bins]++;
#pragma acc loop gang
    for (int i = 0; i < Many; i++)
      local[i % Bins] += 2;
    for (int bin = 0; bin < Bins; bin++) {
#pragma acc atomic
      total[bin] += named[bin] + local[bin];
    }
  }
  CHECK_EACH(Bins, total[i] == 3 * Many / Bins);
}

int main(void) {
  lanes_fill_it();
  lanes_count_in_it();
  gangs_count_and_merge();
  return verdict();
}
