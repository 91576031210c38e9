// if and self choose between the device and the host; device_type chooses between clauses.

#include "../check.h"
#include <openacc.h>

enum { N = 100 };

static void if_and_self(int yes) {
  int on_host[N];
#pragma acc parallel loop if(yes) copyout(on_host)
  for (int i = 0; i < N; i++)
    on_host[i] = acc_on_device(acc_device_host);
  CHECK_EACH(N, on_host[i] == !yes);
#pragma acc serial self(yes) copyout(on_host)
  on_host[0] = acc_on_device(acc_device_host);
  CHECK(on_host[0] == yes);
#pragma acc kernels if(yes) copyout(on_host)
  for (int i = 0; i < N; i++)
    on_host[i] = acc_on_device(acc_device_host);
  CHECK_EACH(N, on_host[i] == !yes);
#pragma acc parallel loop self
  for (int i = 0; i < N; i++)
    on_host[i] = acc_on_device(acc_device_host);
  CHECK_EACH(N, on_host[i] == 1);
}

static void the_host_keeps_copies_private(void) {
  int first = 1, scratch = 2, implicit = 3, sum = 4;
#pragma acc parallel loop if(0) firstprivate(first) private(scratch) reduction(+:sum)
  for (int i = 0; i < N; i++) {
    scratch = i;
    implicit = scratch + first;
    sum += implicit;
  }
  CHECK(first == 1 && scratch == 2 && implicit == 3 && sum == 4 + N * (N + 1) / 2);
}

static void a_condition_is_evaluated_once(void) {
  int asked = 0, a[N];
#pragma acc parallel loop if(++asked) copyout(a)
  for (int i = 0; i < N; i++)
    a[i] = i;
  CHECK(asked == 1 && a[N - 1] == N - 1);
}

static void device_type_overrides(void) {
  int gangs = 0;
#pragma acc parallel reduction(+:gangs) num_gangs(2) device_type(nvidia) num_gangs(5)
  gangs++;
  CHECK(gangs == 5);
#pragma acc parallel reduction(+:gangs) dtype(radeon) num_gangs(7) dtype(*) num_gangs(3)
  gangs++;
  CHECK(gangs == 8);
}

int main(void) {
  if_and_self(1);
  if_and_self(0);
  the_host_keeps_copies_private();
  a_condition_is_evaluated_once();
  device_type_overrides();
  return verdict();
}
