// Work on one queue runs in order, and each form of wait orders it with the host or other queues.

#include "../check.h"
#include <openacc.h>

enum { N = 2000 };

static int a[N], b[N], c[N];

static void add(int *to, int amount, int queue) {
#pragma acc parallel loop present(to[0:N]) async(queue)
  for (int i = 0; i < N; i++)
    to[i] = 2 * to[i] + amount;
}

static void one_queue_keeps_its_order(void) {
  FILL(a, N, 0);
#pragma acc enter data copyin(a) async(1)
  add(a, 1, 1);
  add(a, 5, 1);
#pragma acc exit data copyout(a) async(1)
#pragma acc wait(1)
  CHECK_EACH(N, a[i] == 7);
}

static void a_region_waits_for_two_queues(void) {
  FILL(a, N, b[i] = 0);
#pragma acc data copyin(a, b) create(c)
  {
    add(a, 1, 1);
    add(b, 2, 2);
#pragma acc parallel loop wait(1, 2) async(3)
    for (int i = 0; i < N; i++)
      c[i] = 10 * a[i] + b[i];
#pragma acc update self(c) wait(queues: 3)
    CHECK_EACH(N, c[i] == 12);
  }
}

static void a_queue_waits_for_another(void) {
  const int device = acc_get_device_num(acc_get_device_type());
  FILL(a, N, 0);
#pragma acc data copyin(a)
  {
    add(a, 1, 1);
#pragma acc wait(1) async(2)
    add(a, 2, 2);
#pragma acc wait async(3)
    add(a, 3, 3);
#pragma acc update self(a) wait async(4)
#pragma acc wait(devnum: device : queues: 4) if(device >= 0)
    CHECK_EACH(N, a[i] == 11);
  }
}

static void every_construct_on_the_default_queue(void) {
  FILL(a, N, i);
#pragma acc data copy(a) async
  {
#pragma acc kernels async
    for (int i = 0; i < N; i++)
      a[i] *= 2;
#pragma acc serial async(acc_async_noval)
    a[0] = a[N - 1];
  }
#pragma acc wait
  CHECK(a[0] == 2 * (N - 1) && a[1] == 2);
}

static void data_directives_wait(void) {
  FILL(a, N, 0);
#pragma acc enter data copyin(a)
  add(a, 1, 1);
#pragma acc data present(a) wait(1)
  add(a, 2, 2);
#pragma acc enter data create(b) wait(2)
  add(a, 3, 3);
#pragma acc exit data copyout(a) delete(b) wait(3)
  CHECK_EACH(N, a[i] == 11);
}

static void acc_async_sync_is_no_queue(void) {
#pragma acc parallel loop copyout(a) async(acc_async_sync)
  for (int i = 0; i < N; i++)
    a[i] = -i;
  CHECK_EACH(N, a[i] == -i);
}

int main(void) {
  one_queue_keeps_its_order();
  a_region_waits_for_two_queues();
  a_queue_waits_for_another();
  every_construct_on_the_default_queue();
  data_directives_wait();
  acc_async_sync_is_no_queue();
  return verdict();
}
