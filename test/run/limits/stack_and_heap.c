// Recursion and malloc beyond CUDA's 1 KiB of stack and 8 MiB of heap.
#include "../check.h"

#include <stdlib.h>

#pragma acc routine seq
static unsigned descend(const unsigned *above, int depth) {
  unsigned mine[4];
  for (int k = 0; k < 4; k++)
    mine[k] = above[k] * 3 + k;
  return depth == 0 ? mine[0] : mine[descend(mine, depth - 1) % 4] + 1;
}

int main(int count, char **words) {
  (void)words;
  enum { N = 3000 };
  static unsigned deep[N];
  static int last[N];
  const int depth = 49 + count;
  const int length = 2047 + count;
#pragma acc parallel loop copyout(deep, last)
  for (int i = 0; i < N; i++) {
    const unsigned seed[4] = {i, 1, 2, 3};
    int *list = malloc(length * sizeof *list);
    for (int k = 0; k < length; k++)
      list[k] = i + k;
    deep[i] = descend(seed, depth);
    last[i] = list[deep[i] % length] - (int)(deep[i] % length);
    free(list);
  }
  for (int i = 0; i < N; i++) {
    const unsigned seed[4] = {i, 1, 2, 3};
    CHECK(deep[i] == descend(seed, depth) && last[i] == i);
  }
  return verdict();
}
