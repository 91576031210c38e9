// Data moves only when its structured and dynamic counts leave or reach zero.
// env: ACC2CUDA_CHECK_IGNORE=stale

#include "../check.h"
#include <openacc.h>

enum { N = 64 };

static int a[N];

static int is_present(void) { return acc_is_present(a, sizeof a); }

static void add_on_device(int amount) {
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++)
    a[i] += amount;
}

static void inner_regions_do_not_copy(void) {
  FILL(a, N, 1);
#pragma acc data copy(a)
  {
    FILL(a, N, -1);
#pragma acc data copy(a)
    add_on_device(1);
    CHECK_EACH(N, a[i] == -1);
  }
  CHECK_EACH(N, a[i] == 2);
}

static void each_enter_needs_an_exit(void) {
  FILL(a, N, 1);
#pragma acc enter data copyin(a)
#pragma acc enter data create(a)
  add_on_device(1);
#pragma acc exit data copyout(a)
  CHECK(is_present() && a[0] == 1);
#pragma acc exit data copyout(a)
  CHECK(!is_present() && a[0] == 2);
#pragma acc exit data copyout(a)
  CHECK(!is_present() && a[0] == 2);
}

static void finalize_ends_every_enter(void) {
  FILL(a, N, 1);
  for (int times = 0; times < 3; times++) {
#pragma acc enter data copyin(a)
  }
  add_on_device(1);
#pragma acc exit data copyout(a) finalize
  CHECK(!is_present() && a[N - 1] == 2);
}

static void the_two_counts_are_separate(void) {
  FILL(a, N, 1);
#pragma acc data copy(a)
  {
#pragma acc exit data delete(a) finalize
    add_on_device(1);
#pragma acc enter data create(a)
  }
  CHECK(is_present() && a[0] == 1);
#pragma acc exit data delete(a)
  CHECK(!is_present() && a[0] == 1);
}

int main(void) {
  inner_regions_do_not_copy();
  each_enter_needs_an_exit();
  finalize_ends_every_enter();
  the_two_counts_are_separate();
  return verdict();
}
