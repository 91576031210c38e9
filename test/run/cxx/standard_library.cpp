// The standard library's inline code runs in regions, with the host's results.
// flags: -std=c++20
#include "agree.h"

#include <algorithm>
#include <array>
#include <complex>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <ranges>
#include <string_view>
#include <tuple>
#include <valarray>
#include <variant>
#include <vector>

static double owners(int i) {
  const auto one = std::make_unique<int>(i);
  const auto shared = std::make_shared<double>(0.5 * i);
  const std::shared_ptr<double> again = shared;
  return *one + *again + static_cast<double>(shared.use_count());
}

static double containers(int i) {
  std::vector<int> grown;
  for (int k = 0; k <= i; k++)
    grown.push_back(k * k);
  const std::valarray<double> ramp(1.5 * i, 3);
  const std::valarray<double> twice = ramp + ramp;
  return grown.at(i / 2) + twice.sum();
}

static double text(int i) {
  const std::string_view words = "one two three four";
  const std::string_view rest = words.substr(i % 9);
  return static_cast<double>(rest.find("three")) + (rest.starts_with("two") ? 100 : 0);
}

static double alternatives(int i) {
  std::variant<int, double> number = i;
  if (i % 2 != 0)
    number = 0.25 * i;
  const std::optional<double> maybe = std::visit([](auto x) { return 2.0 * x; }, number);
  int whole = 0;
  double part = 0;
  std::tie(whole, part) = std::make_tuple(i, maybe.value());
  return whole + part + static_cast<double>(number.index());
}

static double algorithms(int i) {
  std::array<int, 24> values{};
  std::iota(values.begin(), values.end(), i);
  std::transform(values.begin(), values.end(), values.begin(), [](int x) { return x * 37 % 23; });
  std::nth_element(values.begin(), values.begin() + 5, values.end());
  const int sixth = values[5];
  std::sort(values.begin(), values.end(), std::greater<>());
  std::rotate(values.begin(), values.begin() + i % 24, values.end());
  std::partial_sum(values.begin(), values.end(), values.begin());
  std::stable_sort(values.begin(), values.end(), [](int a, int b) { return a % 5 < b % 5; });
  return sixth + values[7] + std::gcd(i, 12) + std::reduce(values.begin(), values.end());
}

static double random_numbers(int i) {
  std::mt19937 twister(i);
  std::minstd_rand simple(i + 1);
  const double uniform = std::uniform_real_distribution<double>(1, 2)(twister);
  return uniform + std::normal_distribution<double>(10, 1)(simple) +
         std::uniform_int_distribution<int>(1, 6)(twister);
}

static double ranges(int i) {
  int total = 0;
  for (const int k : std::views::iota(0, i))
    total += k;
  std::array<int, 4> few = {i, 7, 20, 3};
  std::ranges::sort(few);
  return total + few[1];
}

static double complex_numbers(int i) {
  const std::array<std::complex<double>, 2> terms = {{{1, 0.1 * i}, {2, -1}}};
  const std::complex<double> sum = std::accumulate(terms.begin(), terms.end(), terms[0]);
  return std::abs(std::exp(sum) / terms[1]) + std::sqrt(sum).real();
}

static double erased(int i) {
  const std::function<double(int)> scale = [i](int x) { return 0.5 * x * i; };
  return scale(3);
}

int main() {
  CHECK(agrees([](int i) { return owners(i); }));
  CHECK(agrees([](int i) { return containers(i); }));
  CHECK(agrees([](int i) { return text(i); }));
  CHECK(agrees([](int i) { return alternatives(i); }));
  CHECK(agrees([](int i) { return algorithms(i); }));
  CHECK(agrees([](int i) { return random_numbers(i); }));
  CHECK(agrees([](int i) { return ranges(i); }));
  CHECK(agrees([](int i) { return complex_numbers(i); }));
  CHECK(agrees([](int i) { return erased(i); }));
  return verdict();
}
