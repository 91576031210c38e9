// Reductions on every arithmetic type, narrow ones and complex numbers included.

#include "../check.h"
#include <algorithm>
#include <complex>

namespace {

constexpr int N = 1000;

template <typename T> bool reduces() {
  T sum = 1, highest = 0, lowest = 120;
#pragma acc parallel loop reduction(+:sum) reduction(max:highest) reduction(min:lowest)
  for (int i = 0; i < N; i++) {
    sum += static_cast<T>(i % 10 == 0);
    highest = std::max(highest, static_cast<T>(i % 100));
    lowest = std::min(lowest, static_cast<T>(i % 100 + 3));
  }
  return sum == 101 && highest == 99 && lowest == 3;
}

void booleans() {
  bool all = true, any = false;
#pragma acc parallel loop reduction(&&:all) reduction(||:any)
  for (int i = 0; i < N; i++) {
    all = all && i < N;
    any = any || i == N - 1;
  }
  CHECK(all && any);
}

void complex_numbers() {
  std::complex<double> sum(1, 1);
  std::complex<float> turned(2, 0);
#pragma acc parallel loop reduction(+:sum) reduction(*:turned)
  for (int i = 0; i < N + 1; i++) {
    sum += std::complex<double>(1, -2);
    turned *= std::complex<float>(0, 1);
  }
  CHECK(sum == std::complex<double>(N + 2, -2 * N - 1));
  CHECK(turned == std::complex<float>(0, 2));
}

void gnu_complex_numbers() {
  double _Complex sum = 1 + 2 * __extension__ 1.0iF;
#pragma acc parallel loop reduction(+:sum)
  for (int i = 0; i < N; i++)
    sum += __extension__ 3.0j;
  CHECK(__real__ sum == 1 && __imag__ sum == 2 + 3 * N);
}

} // namespace

int main() {
  CHECK(reduces<signed char>() && reduces<unsigned char>());
  CHECK(reduces<short>() && reduces<unsigned short>());
  CHECK(reduces<int>() && reduces<unsigned>());
  CHECK(reduces<long>() && reduces<unsigned long long>());
  CHECK(reduces<float>() && reduces<double>());
  booleans();
  complex_numbers();
  gnu_complex_numbers();
  return verdict();
}
