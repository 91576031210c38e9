// The means of a few long series: too few rows to fill the device with a block for each.

#include "../patterns.h"

static void average(int rows, int n, const double *samples, double *mean) {
  for (int step = 0; step < PATTERN_STEPS; step++) {
#pragma acc parallel loop default(present)
    for (int row = 0; row < rows; row++) {
      double sum = 0;
#pragma acc loop reduction(+:sum)
      for (int i = 0; i < n; i++)
        sum += samples[row * n + i];
      mean[row] = sum / n;
    }
  }
#pragma acc wait
}

int main(void) {
  int rows = SERIES, n = SERIES_LENGTH;
  double *samples = random_doubles(rows * n, 1), *mean = allocate(rows, sizeof(double));
  stopwatch watch = {0};
#pragma acc enter data copyin(samples[0:rows*n]) create(mean[0:rows])
  while (lap(&watch))
    average(rows, n, samples, mean);
#pragma acc exit data copyout(mean[0:rows]) delete(samples[0:rows*n])
  report(&watch, checksum_doubles(mean, rows));
}
