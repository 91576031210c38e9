// Loops over pointers, iterators and ranges.

#include "../check.h"
#include <array>

namespace {

constexpr int N = 150;

void pointers() {
  int a[N] = {};
  int *first = a;
#pragma acc parallel loop copy(first[0:N])
  for (int *p = first; p < first + N; p += 2)
    *p += static_cast<int>(p - first);
  CHECK_EACH(N, a[i] == (i % 2 == 0 ? i : 0));
}

void iterators() {
  std::array<int, N> a{};
#pragma acc parallel loop copy(a)
  for (auto it = a.rbegin(); it != a.rend(); ++it)
    *it += static_cast<int>(it - a.rbegin());
  CHECK_EACH(N, a[i] == N - 1 - i);
}

void ranges() {
  int plain[N];
  std::array<int, N> wrapped{};
  FILL(plain, N, wrapped[i] = i);
#pragma acc parallel loop copy(plain)
  for (int &value : plain)
    value *= 2;
  CHECK_EACH(N, plain[i] == 2 * i);

  int sum = 0;
#pragma acc parallel loop copyin(wrapped) reduction(+:sum)
  for (const auto value : wrapped)
    sum += value;
  CHECK(sum == N * (N - 1) / 2);
}

} // namespace

int main() {
  pointers();
  iterators();
  ranges();
  return verdict();
}
