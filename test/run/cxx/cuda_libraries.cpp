// Thrust's complex numbers and libcu++'s mdspan.
// flags: -std=c++17 -cudalib=curand
// targets: gpu
#include "agree.h"

#include <cuda/std/mdspan>
#include <thrust/complex.h>

static double turned(int i) {
  const thrust::complex<double> z(1, 0.1 * i);
  return thrust::abs(thrust::exp(z) / z);
}

int main() {
  CHECK(agrees([](int i) { return turned(i); }));

  double cells[12];
  const cuda::std::mdspan<double, cuda::std::dextents<int, 2>> grid(cells, 3, 4);
#pragma acc parallel loop collapse(2) copyout(cells)
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 4; column++)
      grid(row, column) = 4 * row + column;
  CHECK_EACH(12, cells[i] == i);
  return verdict();
}
