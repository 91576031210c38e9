// The routines that wait for queues, test them, and choose the default one.

#include "../check.h"
#include <openacc.h>

enum { N = 1000 };

static int a[N];
static int device;

static void append_digit(int digit, int queue) {
#pragma acc parallel loop present(a) async(queue)
  for (int i = 0; i < N; i++)
    a[i] = 10 * a[i] + digit;
}

static void queue_result(int value, int queue) {
#pragma acc parallel loop present(a) async(queue)
  for (int i = 0; i < N; i++)
    a[i] = value;
#pragma acc update self(a) async(queue)
}

static void the_host_waits(void) {
  queue_result(1, 1);
  acc_wait(1);
  CHECK(a[N - 1] == 1);
  queue_result(2, 1);
  acc_wait_device(1, device);
  CHECK(a[N - 1] == 2);
  queue_result(3, 2);
  acc_wait_all();
  CHECK(a[N - 1] == 3);
  queue_result(4, 3);
  acc_wait_all_device(device);
  CHECK(a[N - 1] == 4);
  queue_result(5, 4);
  acc_async_wait(4);
  CHECK(a[N - 1] == 5);
  queue_result(6, 5);
  acc_async_wait_all();
  CHECK(a[N - 1] == 6);
}

static void the_host_polls(void) {
  queue_result(1, 1);
  while (!acc_async_test(1)) {
  }
  CHECK(a[N - 1] == 1);
  queue_result(2, 1);
  while (!acc_async_test_device(1, device)) {
  }
  CHECK(a[N - 1] == 2);
  queue_result(3, 2);
  while (!acc_async_test_all()) {
  }
  CHECK(a[N - 1] == 3);
  queue_result(4, 3);
  while (!acc_async_test_all_device(device)) {
  }
  CHECK(a[N - 1] == 4);
}

static void any_of_several(void) {
  int queues[3] = {acc_async_sync, 7, acc_async_sync};
  queue_result(1, 7);
  CHECK(acc_wait_any(3, queues) == 1 && a[N - 1] == 1);
  queue_result(2, 7);
  CHECK(acc_wait_any_device(3, queues, device) == 1 && a[N - 1] == 2);
  CHECK(acc_wait_any(1, queues) == -1);
}

static void queues_wait(void) {
  queue_result(1, 1);
  acc_wait_async(1, 2);
  append_digit(2, 2);
  acc_wait_device_async(2, 3, device);
  append_digit(3, 3);
  acc_wait_all_async(4);
  append_digit(4, 4);
  acc_wait_all_device_async(5, device);
#pragma acc update self(a) async(5)
  acc_wait(5);
  CHECK_EACH(N, a[i] == 1234);
}

static void the_default_queue(void) {
  const int initial = acc_get_default_async();
  acc_set_default_async(8);
  queue_result(8, acc_async_noval);
  acc_wait(8);
  CHECK(acc_get_default_async() == 8 && a[N - 1] == 8);
#pragma acc set default_async(9)
  CHECK(acc_get_default_async() == 9);
  acc_set_default_async(acc_async_default);
  CHECK(acc_get_default_async() == initial);
}

static void a_queue_takes_the_stream_of_another(void) {
  void *stream = acc_get_cuda_stream(20);
  CHECK(stream != NULL && stream != acc_get_cuda_stream(21));
  acc_set_cuda_stream(22, stream);
  CHECK(acc_get_cuda_stream(22) == stream);
  queue_result(22, 22);
  acc_wait(20);
  CHECK(a[N - 1] == 22);
}

int main(void) {
  device = acc_get_device_num(acc_get_device_type());
#pragma acc data create(a)
  {
    the_host_waits();
    the_host_polls();
    any_of_several();
    queues_wait();
    the_default_queue();
    a_queue_takes_the_stream_of_another();
  }
  return verdict();
}
