// Loops that a device shares out and OpenMP cannot are still right with -acc=multicore.

#include "../check.h"

#include <cmath>
#include <complex>

int main() {
  const int n = 100;
  int roots[n] = {};
#pragma acc parallel loop
  for (int i = 0; i < std::sqrt(n); i++)
    roots[i] = 1;
  CHECK_EACH(n, roots[i] == (i < 10));

  std::complex<double> sum = 0;
#pragma acc kernels
  for (int i = 0; i < n; i++)
    sum += std::complex<double>(roots[i], 1);
  CHECK(sum == std::complex<double>(10, n));
  return verdict();
}
