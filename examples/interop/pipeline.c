// Overlaps transfers with kernels.
//
// Each chunk goes up, is worked on and comes back on one of three queues, so that the device can
// copy two chunks while it computes a third. Copies overlap best from pinned memory.
//
// flags: -gpu=pinned

#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const int chunks = 8, length = 1 << 14, n = chunks * length;
  double *values = malloc(n * sizeof *values);
  for (int i = 0; i < n; i++)
    values[i] = i;

#pragma acc data create(values[0:n])
  {
    for (int chunk = 0; chunk < chunks; chunk++) {
      const int first = chunk * length, queue = chunk % 3;
#pragma acc update device(values[first:length]) async(queue)
#pragma acc parallel loop async(queue)
      for (int i = first; i < first + length; i++)
        values[i] = 2 * values[i] + 1;
#pragma acc update self(values[first:length]) async(queue)
    }
#pragma acc wait
  }

  int wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += values[i] != 2.0 * i + 1;
  printf("%d of %d values are wrong\n", wrong, n);
  free(values);
  return wrong != 0;
}
