// The host sees at once what a synchronous region wrote to memory that both can reach. On the
// emulator that is any memory.
//
// flags: -O2 -gpu=pinned
// env: ACC2CUDA_CHECK_IGNORE=pointer

#include "../check.h"

#include <openacc.h>

#if __has_include(<cuda_runtime_api.h>)
#include <cuda_runtime_api.h>
// The emulator links no CUDA library.
#pragma weak cudaHostRegister
#endif

enum { LIMIT = 5, MOST = 1000 };

alignas(4096) static int shared[1024];

static void byName(int *device) {
  int steps = 0;
  for (shared[0] = 0; shared[0] < LIMIT && steps < MOST; steps++) {
#pragma acc serial deviceptr(device)
    device[0]++;
  }
  CHECK(steps == LIMIT);
}

static void byReference(int *device, const int &count) {
  int steps = 0;
  for (; count < LIMIT && steps < MOST; steps++) {
#pragma acc serial deviceptr(device)
    device[1]++;
  }
  CHECK(steps == LIMIT);
}

struct Status {
  int *count;
};

static void countUp(const Status *status) {
#pragma acc serial present(status[0 : 1])
  ++*status->count;
}

static void throughAStoredPointer(int &pinned) {
  const Status status = {&pinned};
  int steps = 0;
#pragma acc data copyin(status)
  for (; pinned < LIMIT && steps < MOST; steps++)
    countUp(&status);
  CHECK(steps == LIMIT);
}

static void asTheNextRegionsArgument(int *device, const int &count) {
  for (int step = 0; step < LIMIT; step++) {
#pragma acc serial deviceptr(device) firstprivate(count)
    device[3] = count + 1;
  }
  CHECK(count == LIMIT);
}

static void asADeviceCopy(int *device) {
  static int count;
  int steps = 0;
  acc_map_data(&count, device + 4, sizeof count);
  for (; shared[4] < LIMIT && steps < MOST; steps++) {
#pragma acc serial present(count)
    count++;
  }
  CHECK(steps == LIMIT);
}

int main() {
#if __has_include(<cuda_runtime_api.h>)
  if (cudaHostRegister != nullptr)
    CHECK(cudaHostRegister(shared, sizeof shared, cudaHostRegisterMapped) == cudaSuccess);
#endif
  byName(shared);
  byReference(shared, shared[1]);
  int *pinned = new int();
  throughAStoredPointer(*pinned);
  delete pinned;
  asTheNextRegionsArgument(shared, shared[3]);
  asADeviceCopy(shared);
  return verdict();
}
