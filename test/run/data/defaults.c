// default(none), default(present) and no_create.

#include "../check.h"
#include <openacc.h>

enum { N = 64 };

static void default_none(int offset) {
  int a[N], b[N];
#pragma acc data copyout(a)
#pragma acc parallel loop default(none) copyout(b) firstprivate(offset)
  for (int i = 0; i < N; i++)
    a[i] = b[i] = i + offset;
  CHECK_EACH(N, a[i] == i + offset && b[i] == a[i]);
}

static void default_present(int offset) {
  int a[N] = {0};
#pragma acc enter data copyin(a)
#pragma acc parallel loop default(present)
  for (int i = 0; i < N; i++)
    a[i] += offset;
#pragma acc data default(present)
#pragma acc kernels
  for (int i = 0; i < N; i++)
    a[i] += i;
#pragma acc exit data copyout(a)
  CHECK_EACH(N, a[i] == i + offset);
}

static void no_create(int use_absent) {
  int mapped[N] = {0}, absent[N] = {0};
#pragma acc data copy(mapped)
#pragma acc data no_create(mapped, absent)
  {
    CHECK(!acc_is_present(absent, sizeof absent));
#pragma acc parallel loop no_create(mapped, absent)
    for (int i = 0; i < N; i++)
      mapped[i] = use_absent ? absent[i] : i;
  }
  CHECK_EACH(N, mapped[i] == i);
}

int main(void) {
  default_none(3);
  default_present(4);
  no_create(0);
  return verdict();
}
