// A histogram: many atomic updates to few places.

#include "../workload.h"

static void tally(int n, const float *samples, int *bins) {
  for (int step = 0; step < HISTOGRAM_STEPS; step++) {
#pragma acc parallel loop present(samples[0:n], bins[0:BINS])
    for (int i = 0; i < n; i++) {
#pragma acc atomic update
      bins[(int)(samples[i] * (BINS - 1))] += 1;
    }
  }
}

int main(void) {
  int n = SAMPLES, *bins = allocate(BINS, sizeof(int));
  float *samples = random_floats(n, 1);
  stopwatch watch = {0};
#pragma acc enter data copyin(samples[0:n], bins[0:BINS])
  while (lap(&watch))
    tally(n, samples, bins);
#pragma acc exit data copyout(bins[0:BINS]) delete(samples[0:n])
  report(&watch, checksum_ints(bins, BINS));
}
