// A 7 x 7 filter over an image, where neighbouring outputs load nearly the same inputs.

#include "../patterns.h"

static void filter(int n, const float *image, const float *weights, float *filtered) {
  for (int step = 0; step < PATTERN_STEPS; step++) {
#pragma acc parallel loop collapse(2) default(present)
    for (int y = 0; y <= n - TAPS; y++) {
      for (int x = 0; x <= n - TAPS; x++) {
        float sum = 0;
        for (int dy = 0; dy < TAPS; dy++)
          for (int dx = 0; dx < TAPS; dx++)
            sum += weights[dy * TAPS + dx] * image[(y + dy) * n + x + dx];
        filtered[y * n + x] = sum;
      }
    }
  }
#pragma acc wait
}

int main(void) {
  int n = IMAGE_SIDE;
  float *image = random_floats(n * n, 1), *weights = random_floats(TAPS * TAPS, 2);
  float *filtered = random_floats(n * n, 3);
  stopwatch watch = {0};
#pragma acc enter data copyin(image[0:n*n], weights[0:TAPS*TAPS], filtered[0:n*n])
  while (lap(&watch))
    filter(n, image, weights, filtered);
#pragma acc exit data copyout(filtered[0:n*n]) delete(image[0:n*n], weights[0:TAPS*TAPS])
  report(&watch, checksum_floats(filtered, n * n));
}
