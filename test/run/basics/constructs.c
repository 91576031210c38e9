// parallel and serial, apart from loop and combined with it.

#include "../check.h"
#include <openacc.h>

enum { N = 1000 };

static void parallel_loop(void) {
  int a[N], b[N];
  FILL(a, N, i);
#pragma acc parallel loop copyin(a) copyout(b)
  for (int i = 0; i < N; i++)
    b[i] = 2 * a[i];
  CHECK_EACH(N, b[i] == 2 * i);
}

static void two_loops_in_one_region(void) {
  int a[N] = {0}, b[N / 2] = {0};
#pragma acc parallel copy(a, b)
  {
#pragma acc loop
    for (int i = 0; i < N; i++)
      a[i] += i;
#pragma acc loop
    for (int i = 0; i < N / 2; i++)
      b[i] -= i;
  }
  CHECK_EACH(N, a[i] == i);
  CHECK_EACH(N / 2, b[i] == -i);
}

static void serial_runs_once_and_in_order(void) {
  int a[N] = {0};
#pragma acc serial copy(a)
  {
    a[0] += 5;
    for (int i = 1; i < N; i++)
      a[i] = a[i - 1] + 1;
  }
#pragma acc serial loop gang vector copy(a)
  for (int i = 0; i < N; i++)
    a[i] *= 2;
  CHECK_EACH(N, a[i] == 2 * (5 + i));
}

static void seq_keeps_the_order(void) {
  int a[N] = {1};
#pragma acc parallel loop seq num_gangs(1) copy(a)
  for (int i = 1; i < N; i++)
    a[i] = a[i - 1] + 2;
  CHECK_EACH(N, a[i] == 2 * i + 1);
}

static void runs_on_the_device(void) {
  int on_host = -1, off_host = -1;
#pragma acc serial copyout(on_host, off_host)
  {
    on_host = acc_on_device(acc_device_host);
    const int type = acc_device_not_host; // C converts it to the enumeration.
    off_host = acc_on_device(type);
  }
  CHECK(!on_host && off_host == 1);
  CHECK(acc_on_device(acc_device_host) && !acc_on_device(acc_device_not_host));
}

int main(void) {
  parallel_loop();
  two_loops_in_one_region();
  serial_runs_once_and_in_order();
  seq_keeps_the_order();
  runs_on_the_device();
  return verdict();
}
