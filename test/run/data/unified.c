// With unified memory the host and the device see each other's stores, whatever the clauses say.
// flags: -gpu=mem:unified

#include <openacc.h>
#include <stdlib.h>

enum { n = 50 };
static int global[n];
#pragma acc declare create(global)
static const int steps[2] = {1, 2};

#pragma acc routine seq
static int fromGlobal(int i) { return global[i]; }

static void twice(int *a) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] *= 2;
}

int main(void) {
  int stack[n] = {0}, other[n] = {0}, *heap = calloc(n, sizeof(int));
#pragma acc data copy(stack)
  {
    stack[1] = 10, global[1] = 200, heap[1] = 3000, other[0] = 9;
#pragma acc parallel loop copyin(steps) create(other) async
    for (int i = 1; i < n; i++)
      other[i] = stack[i] += fromGlobal(i) + heap[i] + steps[i % 2];
#pragma acc wait
    if (stack[1] != 3212 || other[1] != 3212 || other[0] != 9)
      return 1;
    stack[2] = 5;
#pragma acc update self(stack, other)
    int *seen = 0;
#pragma acc host_data use_device(stack)
    seen = stack;
    seen[3] = 6;
  }
  if (stack[2] != 5 || stack[3] != 6)
    return 2;

  twice(stack);
  twice(heap);
#pragma acc parallel loop present(other[0:n])
  for (int i = 0; i < n; i++)
    global[i] = other[i] + 1;
  return stack[2] != 10 || heap[1] != 6000 || global[0] != 10 ? 3 : 0;
}
