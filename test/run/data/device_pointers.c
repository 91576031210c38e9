// host_data gives the host device addresses, and deviceptr takes them back.

#include "../check.h"
#include <openacc.h>

enum { N = 64 };

/// Stands for a CUDA library, which knows only device addresses.
static void library_fill(int *device, int value) {
#pragma acc parallel loop deviceptr(device)
  for (int i = 0; i < N; i++)
    device[i] = value + i;
}

static void arrays_and_pointers(void) {
  int array[N], storage[N], *pointer = storage;
#pragma acc data copyout(array, pointer[0:N])
  {
#pragma acc host_data use_device(array, pointer)
    {
      library_fill(array, 100);
      library_fill(&pointer[0], 200);
    }
    CHECK(pointer == storage);
  }
  CHECK_EACH(N, array[i] == 100 + i && storage[i] == 200 + i);
}

static void conditions(int wanted) {
  int mapped[N], absent[N], *of_mapped = NULL, *of_absent = NULL;
#pragma acc data create(mapped)
  {
#pragma acc host_data use_device(mapped, absent) if(wanted) if_present
    {
      of_mapped = mapped;
      of_absent = absent;
    }
    CHECK(of_mapped == (wanted ? acc_deviceptr(mapped) : mapped) && of_absent == absent);
    CHECK(acc_deviceptr(mapped) != mapped);
  }
}

static void deviceptr_on_a_data_region(void) {
  int *device = acc_malloc(N * sizeof *device), out[N];
  library_fill(device, 5);
#pragma acc data deviceptr(device) copyout(out)
#pragma acc kernels
  for (int i = 0; i < N; i++)
    out[i] = device[i];
  acc_free(device);
  CHECK_EACH(N, out[i] == 5 + i);
}

int main(void) {
  arrays_and_pointers();
  conditions(0);
  conditions(1);
  deviceptr_on_a_data_region();
  return verdict();
}
