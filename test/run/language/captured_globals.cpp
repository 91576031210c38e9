// A lambda in a region sees the region's copy of a global, and default values see the device's.
// flags: -std=c++17 -acc-device-compiler=nvcc
#include "../check.h"

#include <numeric>

constexpr int N = 200;

static unsigned work[4], total;
int scale, offset = 5;
namespace grid {
double step;
}

static void private_copies() {
  unsigned a[N];
  int two = 2;
#pragma acc parallel loop private(work, grid::step) copyout(a)
  for (int i = 0; i < N; i++) {
    int local = 1, seen = 0;
    [] { work[0] = 7; }();
    work[1] = i;
    grid::step = i;
    auto copies = [=, &seen]() mutable { return seen++, ++local + two + work[1]; };
    const auto nested = [&seen, i] { return [] { return grid::step; }() + seen + i; };
    local = 100;
    a[i] = copies();
    a[i] += nested() + work[0] + local;
  }
  CHECK_EACH(N, a[i] == 3U * i + 112);
  CHECK(work[0] == 0 && grid::step == 0);

#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < N; i++)
    [i] { total += i; }();
  CHECK(total == N * (N - 1) / 2);
}

static void with_no_clause() {
  int a[N];
#pragma acc parallel loop copyout(a)
  for (int i = 0; i < N; i++) {
    const int ones[] = {1, 1};
    scale = i;
    a[i] =
        std::accumulate(ones, ones + 2, 0, [](int sum, int x) { return sum + x * scale + offset; });
  }
  CHECK_EACH(N, a[i] == 2 * i + 10);
}

static void statics_and_pointers() {
  static int table[4] = {1, 2, 3, 4}, last;
  int a[N];
  offset = 7;
#pragma acc parallel loop copyout(a)
  for (int i = 0; i < N; i++) {
    int (*const read)() = [] { return offset; };
    a[i] = [](int k) { return table[k % 4]; }(i) + read();
  }
#pragma acc serial copy(last)
  [=] { last = N - 1; }();
  CHECK_EACH(N, a[i] == i % 4 + 8 && last == N - 1);
}

static int shifted(int x, int by = offset) { return x + by; }

struct Sample {
  double time = 2 * grid::step;
};

static void default_values() {
  struct Local {
    int base = offset;
  };
  double a[N];
  offset = 30;
  grid::step = 0.25;
#pragma acc parallel loop copyout(a)
  for (int i = 0; i < N; i++)
    a[i] = shifted(i) + Sample{}.time + Sample().time + Local{}.base;
  CHECK_EACH(N, a[i] == i + 61);

#pragma acc kernels copyout(a)
  {
    offset = 1;
    for (int i = 0; i < N; i++)
      a[i] = shifted(i);
  }
  CHECK_EACH(N, a[i] == i + 1);
  CHECK(offset == 1 && shifted(0) == 1);
}

int main() {
  private_copies();
  with_no_clause();
  statics_and_pointers();
  default_values();
  return verdict();
}
