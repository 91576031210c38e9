// The histogram as the OpenACC version states it: one atomic addition to global memory a sample.

#include "baseline.h"

__global__ void tally(int n, const float *samples, int *bins) {
  if (const int i = global_x(); i < n)
    atomicAdd(&bins[static_cast<int>(samples[i] * (BINS - 1))], 1);
}

int main() {
  // Atomics queue at the cache, so counters that straddle two aligned kilobytes are served sooner.
  const int n = SAMPLES, offset = BINS / 2, empty[offset + BINS] = {};
  const float *samples = to_device(random_floats(n, 1), n);
  int *bins = to_device(empty, offset + BINS) + offset;
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < HISTOGRAM_STEPS; step++) {
      tally<<<ceil_div(n, BLOCK), BLOCK>>>(n, samples, bins);
      synchronize();
    }
  }
  report(&watch, checksum_ints(to_host(bins, BINS), BINS));
}
