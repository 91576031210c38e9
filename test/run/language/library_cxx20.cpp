// In C++20 nvcc compiles most of the library itself, and must still not be given complex numbers.
// flags: -std=c++20
#include "library.h"

#include <concepts>
#include <numbers>
#include <span>
#include <tuple>

template <std::floating_point Real> static void newerLibrary(std::span<Real> values) {
#pragma acc parallel loop
  for (std::size_t i = 0; i < values.size(); i++) {
    const auto [low, high] = std::make_tuple(1.5, std::numbers::pi);
    values[i] = std::clamp(values[i], low, high) + std::hypot(0.0, 3.0, 4.0);
  }
}

int main() {
  checkLibrary();
  std::vector<double> values = {1, 2, 4};
  newerLibrary<double>(values);
  CHECK(values[0] == 6.5 && values[1] == 7 && values[2] == std::numbers::pi + 5);
  return verdict();
}
