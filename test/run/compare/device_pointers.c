// The host takes no turn at a region that reaches memory which only the device has.
// flags: -gpu=autocompare

#include "../check.h"
#include <openacc.h>

enum { N = 64 };

struct View {
  int *data;
};

int main(void) {
  int result[N] = {0};
  int *memory = acc_malloc(sizeof result);
  acc_memcpy_to_device(memory, result, sizeof result);
#pragma acc parallel loop deviceptr(memory)
  for (int i = 0; i < N; ++i)
    memory[i] += 1;
#pragma acc parallel loop present(memory)
  for (int i = 0; i < N; ++i)
    memory[i] += 10;
  int *table[1] = {memory};
#pragma acc parallel loop copyin(table)
  for (int i = 0; i < N; ++i)
    table[0][i] += 100;
  struct View view = {memory};
#pragma acc parallel loop firstprivate(view)
  for (int i = 0; i < N; ++i)
    view.data[i] += 1000;
  acc_memcpy_from_device(result, memory, sizeof result);
  acc_free(memory);
  view.data = acc_copyin(result, sizeof result);
#pragma acc parallel loop firstprivate(view)
  for (int i = 0; i < N; ++i)
    view.data[i] += 10000;
  acc_copyout(result, sizeof result);
  CHECK_EACH(N, result[i] == 11111);
  return verdict();
}
