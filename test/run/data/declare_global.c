// declare at file scope: create, copyin, device_resident and link, seen from regions and routines.
// env: ACC2CUDA_CHECK_IGNORE=stale

#include "../check.h"
#include <openacc.h>

enum { N = 32 };

static int scale = 1;
static int primes[4] = {2, 3, 5, 7};
static int scratch[N];
static int linked[N];
static int *heap;
#pragma acc declare create(scale, heap) copyin(primes) device_resident(scratch) link(linked)

#pragma acc routine seq
static int scaled_prime(int i) { return scale * primes[i % 4]; }

#pragma acc routine seq
static int linked_at(int i) { return linked[i]; }

#pragma acc routine seq
static int heap_at(int i) { return heap[i]; }

static void create_and_copyin(void) {
  int out[N];
  scale = 10;
#pragma acc update device(scale)
  scale = 20;
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < N; i++)
    out[i] = scaled_prime(i) + scale;
  CHECK_EACH(N, out[i] == 10 * primes[i % 4] + 10);
  CHECK(acc_is_present(primes, sizeof primes));
}

static void device_resident_lasts_between_regions(void) {
  int out[N];
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    scratch[i] = i;
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < N; i++)
    out[i] = scratch[N - 1 - i];
  CHECK_EACH(N, out[i] == N - 1 - i);
}

static void link_waits_for_a_clause(void) {
  int out[N];
  CHECK(!acc_is_present(linked, sizeof linked));
  FILL(linked, N, 3 * i);
#pragma acc parallel loop copyin(linked) copyout(out)
  for (int i = 0; i < N; i++)
    out[i] = linked_at(i);
  CHECK_EACH(N, out[i] == 3 * i);
}

static void a_declared_pointer_is_attached(void) {
  int values[N], out[N];
  FILL(values, N, 5 * i);
  heap = values;
#pragma acc enter data copyin(heap[0:N])
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < N; i++)
    out[i] = heap_at(i);
#pragma acc exit data delete(heap[0:N])
  CHECK_EACH(N, out[i] == 5 * i);
}

int main(void) {
  create_and_copyin();
  device_resident_lasts_between_regions();
  link_waits_for_a_clause();
  a_declared_pointer_is_attached();
  return verdict();
}
