// A future never shows: wherever the host uses a result, it gets the number.
//
// flags: -O2 -Wall -Wextra -Wdouble-promotion -Werror

#include "../check.h"

#include <algorithm>
#include <cmath>
#include <openacc.h>

constexpr int N = 200;
static double x[N], y[N];

static double total() {
  double sum = 0;
#pragma acc parallel loop reduction(+:sum)
  for (int i = 0; i < N; i++)
    sum += x[i];
  return sum / N;
}

static void bump(double by) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    x[i] += by;
}

static long double wide_total() { return total(); }
static int whole_total() { return static_cast<int>(total()); }

// Another file may have its own copy of these.
inline void set_inline(double value) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    y[i] = value;
}

template <class Real> void add_generic(Real value) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    y[i] += value;
}

static void halve(int times, double value) {
  if (times == 0)
    return bump(value);
  halve(times - 1, value / 2);
}

#define RATIO(one, other) ((one) / (other))

static void in_expressions() {
  FILL(x, N, 1);
  double a = 0, b = 0, c = 0, last = 0;
  float narrow = 64;
  long double wide = 0;
  int whole = 0;
#pragma acc data copy(x, y)
  for (int step = 0; step < 8; step++) {
    a = b = total();
    c = (last = a, RATIO(total(), -b));
    narrow /= static_cast<float>(a + a) / static_cast<float>(b);
    halve(2, 4 * std::fabs(c));
    const auto larger = std::max(a, step > 3 ? total() : b);
    wide += wide_total();
    whole += whole_total() + static_cast<int>(larger);
    set_inline(total());
    add_generic(total());
  }
  CHECK(a == 8 && b == 8 && c == -1 && last == 8 && narrow == 0.25F);
  CHECK(wide == 44 && whole == 44 + 40 && y[3] == 18);
}

static void hidden_and_fixed() {
  FILL(x, N, 1);
  double level = 0, seen = 0;
#pragma acc data copy(x)
  for (int step = 0; step < 20; step++) {
    level = total();
    const double fixed = total();
    {
      double level = 1;
      bump(level);
      if (step % 7 == 6)
        CHECK(level == 1 && fixed == step + 1);
    }
    seen += level + fixed;
  }
  CHECK(level == 20 && seen == 20 * 21);
}

// After the branch, the host runs the regions.
static void changing_device() {
  FILL(x, N, 1);
  const acc_device_t before = acc_get_device_type();
  double level = 0;
#pragma acc enter data copyin(x)
  for (int step = 0; step < 12 && level < 1e9; step++) {
    level = total();
    if (step == 9) {
#pragma acc exit data copyout(x)
      acc_set_device_type(acc_device_host);
    }
    bump(level);
  }
  CHECK(level == 2048 && x[0] == 4096);
  acc_set_device_type(before);
}

int main() {
  in_expressions();
  hidden_and_fixed();
  changing_device();
  return verdict();
}
