// The routines that map, update and attach, each at once and on a queue.
// env: ACC2CUDA_CHECK_IGNORE=stale

#include "../check.h"
#include <openacc.h>

enum { N = 64, QUEUE = 3 };

static int a[N];

static int is_present(void) { return acc_is_present(a, sizeof a); }

static void increment(int queue) {
#pragma acc parallel loop present(a) async(queue)
  for (int i = 0; i < N; i++)
    a[i]++;
}

static void at_once(void) {
  FILL(a, N, i);
  int *device = acc_copyin(a, sizeof a);
  CHECK(device != a && acc_deviceptr(a + 5) == device + 5 && acc_hostptr(device + 5) == a + 5);
  CHECK(acc_create(a, sizeof a) == device);
  increment(acc_async_sync);
  acc_delete(a, sizeof a);
  CHECK(is_present() && a[0] == 0);
  acc_copyout(a, sizeof a);
  CHECK(!is_present() && acc_deviceptr(a) == NULL);
  CHECK_EACH(N, a[i] == i + 1);
}

static void on_a_queue(void) {
  FILL(a, N, i);
  acc_copyin_async(a, sizeof a, QUEUE);
  acc_create_async(a, sizeof a, QUEUE);
  increment(QUEUE);
  acc_delete_async(a, sizeof a, QUEUE);
  acc_copyout_async(a, sizeof a, QUEUE);
  acc_wait(QUEUE);
  CHECK(!is_present());
  CHECK_EACH(N, a[i] == i + 1);
}

/// Enters four times, under the old names, and changes the device's copy.
static void enter_repeatedly(void) {
  FILL(a, N, 0);
  acc_pcopyin(a, sizeof a);
  acc_present_or_copyin(a, sizeof a);
  acc_pcreate(a, sizeof a);
  acc_present_or_create(a, sizeof a);
  increment(acc_async_sync);
}

static void finalizing(void) {
  enter_repeatedly();
  acc_copyout_finalize(a, sizeof a);
  CHECK(!is_present() && a[0] == 1);
  enter_repeatedly();
  acc_delete_finalize(a, sizeof a);
  CHECK(!is_present() && a[0] == 0);
  enter_repeatedly();
  acc_copyout_finalize_async(a, sizeof a, QUEUE);
  acc_wait(QUEUE);
  CHECK(!is_present() && a[0] == 1);
  enter_repeatedly();
  acc_delete_finalize_async(a, sizeof a, QUEUE);
  acc_wait(QUEUE);
  CHECK(!is_present() && a[0] == 0);
}

static void updating(void) {
  FILL(a, N, i);
#pragma acc data create(a)
  {
    acc_update_device(a, sizeof a);
    increment(acc_async_sync);
    acc_update_self(a + 10, 5 * sizeof *a);
    CHECK_EACH(N, a[i] == i + (i >= 10 && i < 15));
    FILL(a, N, -i);
    acc_update_device_async(a, sizeof a, QUEUE);
    increment(QUEUE);
    acc_update_self_async(a, sizeof a, QUEUE);
    acc_wait(QUEUE);
    CHECK_EACH(N, a[i] == 1 - i);
  }
}

static int is_attached(void **pointer) {
  void *on_device = NULL;
  acc_wait(QUEUE);
  acc_memcpy_from_device(&on_device, acc_deviceptr(pointer), sizeof on_device);
  return on_device == acc_deviceptr(*pointer);
}

static void attaching(void) {
  void *table[1] = {a};
#pragma acc data copyin(a, table)
  {
    acc_attach(table);
    acc_attach_async(table, QUEUE);
    acc_detach(table);
    CHECK(is_attached(table));
    acc_detach_async(table, QUEUE);
    CHECK(!is_attached(table));
    acc_attach(table);
    acc_attach(table);
    acc_detach_finalize(table);
    CHECK(!is_attached(table));
    acc_attach(table);
    acc_attach(table);
    acc_detach_finalize_async(table, QUEUE);
    CHECK(!is_attached(table));
  }
}

int main(void) {
  at_once();
  on_a_queue();
  finalizing();
  updating();
  attaching();
  return verdict();
}
