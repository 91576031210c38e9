// The triad, a thread an element.

#include "baseline.h"

__global__ void triad(int n, double *a, const double *b, const double *c) {
  if (const int i = global_x(); i < n)
    a[i] = b[i] + 0.4 * c[i];
}

int main() {
  const int n = STREAM_LENGTH;
  double *a = on_device<double>(n);
  const double *b = to_device(random_doubles(n, 2), n), *c = to_device(random_doubles(n, 3), n);
  stopwatch watch{};
  while (lap(&watch)) {
    for (int step = 0; step < STREAM_STEPS; step++) {
      triad<<<ceil_div(n, BLOCK), BLOCK>>>(n, a, b, c);
      synchronize();
    }
  }
  report(&watch, checksum_doubles(to_host(a, n), n));
}
