// The routines that concern CUDA, and those that only NVIDIA's compilers have.

#include "../check.h"
#include <accel.h>
#include <stdlib.h>
#include <string.h>

enum { n = 100 };
static int values[n], spare[n];

static void leave(char *message) {
  CHECK(strstr(message, "nvidia_routines.c:") && strstr(message, "in acc_update_device: the data"));
  exit(verdict());
}

static void handles(void) {
  const int *device = acc_get_current_cuda_device();
  CHECK(device && *device == acc_get_device_num(acc_device_nvidia));
  CHECK(acc_get_current_cuda_context());
  acc_set_device(acc_device_host);
  CHECK(acc_get_device() == acc_device_host);
  CHECK(!acc_get_current_cuda_device() && !acc_get_current_cuda_context());
  acc_set_device(acc_device_nvidia);
  CHECK(0 < acc_get_free_memory() && acc_get_free_memory() <= acc_get_memory());
}

static void increment(void) {
#pragma acc parallel loop present(values)
  for (int i = 0; i < n; i++)
    values[i]++;
}

static void other_names(void) {
  acc_pcopyin_async(values, sizeof values, 1);
  acc_pcreate_async(spare, sizeof spare, 1);
  acc_wait(1);
  increment();
  acc_update_host(values, sizeof values);
  CHECK_EACH(n, values[i] == 1);
  values[0] = 10;
  acc_updatein(values, sizeof values);
  increment();
  acc_updateout(values, sizeof values);
  CHECK(values[0] == 11 && values[1] == 2);
  values[0] = 20;
  acc_updatein_async(values, sizeof values, 1);
  acc_wait(1);
  increment();
  acc_updateout_async(values, sizeof *values, 1);
  acc_update_host_async(values + 1, sizeof *values, 1);
  acc_delete_async(spare, sizeof spare, 1);
  acc_clear_freelists();
  acc_wait(1);
  CHECK(values[0] == 21 && values[1] == 3 && !acc_is_present(spare, sizeof spare));
}

int main(void) {
  handles();
  other_names();
  acc_set_error_routine(leave);
  acc_update_device(spare, sizeof spare);
  return 1;
}
