// Implicit diffusion in many columns, each a tridiagonal system with two private work arrays.

#include "../patterns.h"

static void diffuse(int n, const double *rate, const double *now, double *next) {
  for (int step = 0; step < PATTERN_STEPS; step++) {
    double upper[LEVELS], right[LEVELS];
#pragma acc parallel loop private(upper, right) default(present)
    for (int i = 0; i < n; i++) {
      upper[0] = 0;
      right[0] = now[i];
      for (int k = 1; k < LEVELS; k++) {
        double r = rate[k * n + i], scale = 1 / (1 + 2 * r + r * upper[k - 1]);
        upper[k] = -r * scale;
        right[k] = (now[k * n + i] + r * right[k - 1]) * scale;
      }
      double solved = 0;
      for (int k = LEVELS - 1; k >= 0; k--)
        next[k * n + i] = solved = right[k] - upper[k] * solved;
    }
  }
#pragma acc wait
}

int main(void) {
  int size = SYSTEMS * LEVELS;
  double *rate = random_doubles(size, 1), *now = random_doubles(size, 2);
  double *next = allocate(size, sizeof(double));
  stopwatch watch = {0};
#pragma acc enter data copyin(rate[0:size], now[0:size]) create(next[0:size])
  while (lap(&watch))
    diffuse(SYSTEMS, rate, now, next);
#pragma acc exit data copyout(next[0:size]) delete(rate[0:size], now[0:size])
  report(&watch, checksum_doubles(next, size));
}
