// Device memory that the program allocates, copies and maps itself.
// env: ACC2CUDA_CHECK_IGNORE=stale

#include "../check.h"
#include <openacc.h>

enum { N = 64, BYTES = N * sizeof(int), QUEUE = 2 };

static void negate(int *device, int queue) {
#pragma acc parallel loop deviceptr(device) async(queue)
  for (int i = 0; i < N; i++)
    device[i] = -device[i];
}

static void copies_at_once(int *first, int *second) {
  int in[N], out[N];
  FILL(in, N, i);
  acc_memcpy_to_device(first, in, BYTES);
  acc_memcpy_device(second, first, BYTES);
  negate(second, acc_async_sync);
  acc_memcpy_from_device(out, second, BYTES);
  CHECK_EACH(N, out[i] == -i);
}

static void copies_on_a_queue(int *first, int *second) {
  int in[N], out[N];
  FILL(in, N, 2 * i);
  acc_memcpy_to_device_async(first, in, BYTES, QUEUE);
  negate(first, QUEUE);
  acc_memcpy_device_async(second, first, BYTES, QUEUE);
  acc_memcpy_from_device_async(out, second, BYTES, QUEUE);
  acc_wait(QUEUE);
  CHECK_EACH(N, out[i] == -2 * i);
}

static void mapping_by_hand(int *device) {
  int host[N] = {0};
  acc_map_data(host, device, BYTES);
  CHECK(acc_deviceptr(host) == device);
#pragma acc parallel loop copy(host)
  for (int i = 0; i < N; i++)
    host[i] = i;
  acc_unmap_data(host);
  CHECK(!acc_is_present(host, BYTES) && host[1] == 0);
  acc_memcpy_from_device(host, device, BYTES);
  CHECK_EACH(N, host[i] == i);
}

int main(void) {
  int *first = acc_malloc(BYTES), *second = acc_malloc(BYTES);
  CHECK(first != NULL && second != NULL && acc_hostptr(first) == NULL);
  CHECK(acc_malloc(0) == NULL);
  copies_at_once(first, second);
  copies_on_a_queue(first, second);
  mapping_by_hand(first);
  acc_free(first);
  acc_free(second);
  acc_free(NULL);
  return verdict();
}
