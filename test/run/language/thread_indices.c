/* NVIDIA's built-in functions tell code where it runs.
   flags: -include acc2cuda/nvhpc.h */
#include <assert.h>
#include <openacc.h>
#include <stdio.h>

enum { Gangs = 4, Workers = 2, Lanes = 32, N = 1000 };

static int side(void) {
  if (__builtin_is_device_code())
    return 1;
  else
    return fflush(stdout) + 2;
}

static void add_to_gang(long *sums, int value) { sums[__pgi_gangidx()] += value; }

int main(void) {
  /* A gang loop has one thread in each gang, so these sums need no atomic. */
  long sums[Gangs] = {0}, total = 0;
#pragma acc parallel loop gang num_gangs(Gangs) copy(sums)
  for (int i = 0; i < N; i++)
    add_to_gang(sums, i);
  for (int gang = 0; gang < Gangs; gang++) {
    assert(sums[gang] > 0);
    total += sums[gang];
  }
  assert(total == N * (N - 1) / 2);

  int seen[Gangs][Workers][Lanes] = {{{0}}}, wrong = 0;
  // clang-format off
#pragma acc parallel loop gang num_gangs(Gangs) num_workers(Workers) vector_length(Lanes) \
    copy(seen) reduction(+ : wrong)
  // clang-format on
  for (int i = 0; i < Gangs; i++) {
    wrong += __pgi_vectoridx() + __pgi_workeridx();
#pragma acc loop worker reduction(+ : wrong)
    for (int j = 0; j < Workers; j++)
#pragma acc loop vector reduction(+ : wrong)
      for (int k = 0; k < Lanes; k++) {
        seen[__pgi_gangidx()][__pgi_workeridx()][__pgi_vectoridx()]++;
        wrong += __pgi_blockidx(1) != __pgi_gangidx() || __pgi_threadidx(2) != __pgi_workeridx() ||
                 __pgi_numgangs() != Gangs || __pgi_numworkers() != Workers ||
                 __pgi_vectorlength() != Lanes || side() != 1 || __builtin_current_device_sm() < 70;
      }
  }
  assert(wrong == 0);
  for (int i = 0; i < Gangs * Workers * Lanes; i++)
    assert(seen[i / Lanes / Workers][i / Lanes % Workers][i % Lanes] == 1);
  assert(side() == 2 && __pgi_gangidx() == 0 && __pgi_numthreads(1) == 1);
}
