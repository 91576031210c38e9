// The standard library in regions and routines. Programs for several standards include this.

#ifndef ACC2CUDA_TEST_LANGUAGE_LIBRARY_H
#define ACC2CUDA_TEST_LANGUAGE_LIBRARY_H

#include "../check.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

template <class Container> static double total(const Container &values) {
  double sum = 0;
  for (const auto &value : values)
    sum += value;
  return sum + values.front() - values.at(0);
}

static void containers() {
  std::vector<double> in = {1, 2, 3, 4}, out(4);
  const int count = static_cast<int>(in.size());
#pragma acc parallel loop copyin(in[0 : count]) copyout(out.data()[0 : count])
  for (int i = 0; i < count; i++) {
    std::array<int, 3> local;
    local.fill(i);
    local[1] += static_cast<int>(in.size());
    out[i] = total(in) + total(local) + in.data()[i] + in.back() +
             std::accumulate(in.begin(), in.begin() + i, 0.0);
  }
  for (int i = 0; i < count; i++)
    CHECK(out[i] == 10 + 3 * i + 4 + (i + 1) + 4 + i * (i + 1) / 2);
}

struct Key {
  int value;
  bool operator<(const Key &other) const { return value % 10 < other.value % 10; }
};

static void algorithms() {
  double out[6];
#pragma acc serial copyout(out)
  {
    int values[4] = {4, 9, 2, 7}, copies[4];
    std::swap(values[0], values[3]);
    std::copy(values, values + 4, copies);
    std::pair<int, double> both = std::make_pair(copies[0], 0.5);
    out[0] = both.first + both.second;
    out[1] = std::max(Key{19}, Key{21}).value;
    out[2] = std::min({values[0], values[1], values[2]}) + *std::max_element(values, values + 4);
    out[3] = std::numeric_limits<double>::epsilon();
    out[4] = std::sqrt(values[1]) + std::abs(-2.5F) + std::pow(2.0F, values[2]);
    out[5] = std::isnan(std::numeric_limits<float>::quiet_NaN()) && std::isnormal(out[0]);
  }
  CHECK(out[0] == 7.5 && out[1] == 19 && out[2] == 11);
  CHECK(out[3] == std::numeric_limits<double>::epsilon() && std::abs(out[4] - 9.5) < 1e-6 &&
        out[5] == 1);
}

template <class Number> static Number polynomial(Number x) {
  using std::abs;
  Number result = x * x;
  result -= x / 4.0;
  return -result + abs(x) + std::sqrt(x);
}

static std::complex<double> twist(std::complex<double> z, const std::complex<float> &w) {
  std::complex<double> wide(w);
  wide *= std::conj(z);
  wide.imag(wide.imag() + std::norm(z));
  if (wide != z)
    z = 2.0;
  z += w;
  return std::exp(wide / 50.0) + std::polar(1.0, std::arg(z)) + std::pow(z, 2) + (z * z).real();
}

static void complexNumbers() {
  std::vector<std::complex<double>> z(5);
  double real[5];
#pragma acc parallel loop copy(z[0 : 5]) copyout(real)
  for (int i = 0; i < 5; i++) {
    const std::complex<double> x(i, 1);
    z[i] = polynomial(x);
    z[i] += twist(x, std::complex<float>(0.5F, static_cast<float>(i)));
    real[i] = polynomial(1.0 * i);
  }
  for (int i = 0; i < 5; i++) {
    const std::complex<double> x(i, 1);
    CHECK(std::abs(z[i] - polynomial(x) - twist(x, {0.5F, static_cast<float>(i)})) < 1e-9);
    CHECK(std::abs(real[i] - polynomial(1.0 * i)) < 1e-12);
  }
}

static long double halve(long double x) { return x / 2; }

template <class Real> static void longDouble() {
  typedef long double Wide;
  Real values[3] = {1.5L, -2.25L, 1e300L}, shift = 1;
  Wide sum = 0;
#pragma acc parallel loop copy(values) reduction(+ : sum)
  for (int i = 0; i < 3; i++) {
    const Real before = values[i];
    const Wide size = std::fabs(before);
    values[i] = i < 2 ? halve(before) + shift : std::max(before, shift);
    sum += i < 2 ? size : 0.25L;
  }
  CHECK(values[0] == 1.75L && values[1] == -0.125L && values[2] > 9e299L && sum == 4);
}

static void checkLibrary() {
  containers();
  algorithms();
  complexNumbers();
  longDouble<long double>();
  longDouble<double>();
}

#endif
