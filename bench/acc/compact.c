// Stream compaction: every element that passes a test takes a slot from one counter.

#include "../patterns.h"

static int select_small(int n, const float *values, int *chosen) {
  int count = 0;
  for (int step = 0; step < PATTERN_STEPS; step++) {
    count = 0;
#pragma acc parallel loop copy(count) present(values[0:n], chosen[0:n])
    for (int i = 0; i < n; i++) {
      if (values[i] < 0.3f) {
        int slot;
#pragma acc atomic capture
        slot = count++;
        chosen[slot] = i;
      }
    }
  }
  return count;
}

int main(void) {
  int n = CANDIDATES, count = 0, *chosen = allocate(n, sizeof(int));
  float *values = random_floats(n, 1);
  stopwatch watch = {0};
#pragma acc enter data copyin(values[0:n]) create(chosen[0:n])
  while (lap(&watch))
    count = select_small(n, values, chosen);
#pragma acc exit data copyout(chosen[0:n]) delete(values[0:n])
  report(&watch, checksum_set(chosen, count));
}
