// The modifiers of data clauses: zero, always, alwaysin, alwaysout and capture.
// env: ACC2CUDA_CHECK_IGNORE=stale

#include "../check.h"

enum { N = 64 };

static int a[N];

static void add_on_device(int amount) {
#pragma acc parallel loop present(a)
  for (int i = 0; i < N; i++)
    a[i] += amount;
}

static void zero(void) {
  int scratch[N];
  FILL(a, N, scratch[i] = 9);
#pragma acc parallel loop create(zero: scratch) copyout(zero: a)
  for (int i = 0; i < N; i++)
    a[i] += scratch[i] + i;
  CHECK_EACH(N, a[i] == i);
}

static void zero_spares_what_is_present(void) {
  FILL(a, N, 9);
#pragma acc data copy(a)
#pragma acc data create(zero: a)
  add_on_device(1);
  CHECK_EACH(N, a[i] == 10);
}

static void always(void) {
#pragma acc data create(a)
  {
    FILL(a, N, 10);
#pragma acc data copy(always: a)
    add_on_device(1);
    CHECK_EACH(N, a[i] == 11);

    FILL(a, N, 20);
#pragma acc data copy(alwaysin: a)
    add_on_device(1);
    CHECK_EACH(N, a[i] == 20);

#pragma acc data copy(alwaysout: a)
    add_on_device(1);
    CHECK_EACH(N, a[i] == 22);

    FILL(a, N, 30);
#pragma acc enter data copyin(always: a)
    add_on_device(1);
#pragma acc exit data copyout(always: a)
    CHECK_EACH(N, a[i] == 31);
  }
}

static void capture_gives_the_device_its_own_copy(void) {
  int seen[N];
  FILL(a, N, 1);
#pragma acc data copyin(capture: a)
  {
    FILL(a, N, 2);
#pragma acc parallel loop copyout(seen)
    for (int i = 0; i < N; i++)
      seen[i] = a[i];
  }
  CHECK_EACH(N, seen[i] == 1 && a[i] == 2);
}

int main(void) {
  zero();
  zero_spares_what_is_present();
  always();
  capture_gives_the_device_its_own_copy();
  return verdict();
}
