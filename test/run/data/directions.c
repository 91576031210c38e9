// Each data clause moves data in its own direction and no other.
// env: ACC2CUDA_CHECK_IGNORE=stale

#include "../check.h"
#include <openacc.h>

enum { N = 100 };

static void each_clause(void) {
  int both[N], in[N], out[N], neither[N];
  FILL(both, N, in[i] = out[i] = neither[i] = i);
#pragma acc data copy(both) copyin(readonly: in) copyout(out) create(neither)
  {
#pragma acc parallel loop present(both, in, out, neither)
    for (int i = 0; i < N; i++) {
      neither[i] = both[i] + in[i];
      both[i] = out[i] = neither[i] + 1;
    }
    CHECK_EACH(N, both[i] == i && out[i] == i);
  }
  CHECK_EACH(N, both[i] == 2 * i + 1 && out[i] == 2 * i + 1 && neither[i] == i);
  CHECK(!acc_is_present(both, sizeof both) && !acc_is_present(neither, sizeof neither));
}

static void old_names(void) {
  int both[N], in[N], out[N], neither[N];
  FILL(both, N, in[i] = out[i] = neither[i] = i);
#pragma acc parallel loop pcopy(both) present_or_copyin(in) pcopyout(out) present_or_create(neither)
  for (int i = 0; i < N; i++)
    both[i] = out[i] = neither[i] = in[i] += both[i];
  CHECK_EACH(N, both[i] == 2 * i && out[i] == 2 * i && in[i] == i && neither[i] == i);
}

static void one_variable_in_two_clauses(void) {
  int a[N], b[N];
  FILL(a, N, b[i] = i);
#pragma acc parallel loop copyout(a) copyin(a) create(b) copy(b)
  for (int i = 0; i < N; i++) {
    a[i] += 1;
    b[i] += 2;
  }
  CHECK_EACH(N, a[i] == i + 1 && b[i] == i + 2);
}

static void two_names_for_one_array(void) {
  int a[N], *from = a, *to = a;
  FILL(a, N, i);
#pragma acc parallel loop copyout(to[0:N]) copyin(from[0:N])
  for (int i = 0; i < N; i++)
    to[i] = from[i] * 3;
  CHECK_EACH(N, a[i] == 3 * i);
}

static void a_false_condition_maps_nothing(int wanted) {
  int a[N] = {0};
#pragma acc data copy(a) if(wanted)
  {
    CHECK(acc_is_present(a, sizeof a) == wanted);
  }
#pragma acc enter data create(a) if(wanted)
  CHECK(acc_is_present(a, sizeof a) == wanted);
#pragma acc exit data delete(a) if(!wanted)
  CHECK(acc_is_present(a, sizeof a) == wanted);
#pragma acc exit data delete(a)
}

int main(void) {
  each_clause();
  old_names();
  one_variable_in_two_clauses();
  two_names_for_one_array();
  a_false_condition_maps_nothing(0);
  a_false_condition_maps_nothing(1);
  return verdict();
}
