// An allocation that cannot succeed gives null, and the device goes on working.
// memcheck reports every call of CUDA that fails, as this one must.
// not-under: memcheck

#include "../check.h"
#include <openacc.h>

enum { N = 64 };

int main(void) {
  CHECK(acc_malloc((size_t)1 << 50) == NULL);
  int values[N];
#pragma acc parallel loop copyout(values)
  for (int i = 0; i < N; i++)
    values[i] = i;
  CHECK_EACH(N, values[i] == i);
  return verdict();
}
