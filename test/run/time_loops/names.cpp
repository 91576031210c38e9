// Each part of a fused kernel means by its names what its own function does. The host's code draws
// no warning that the program did not.
//
// flags: -O2 -Wall -Wextra -Werror

#include "../check.h"

constexpr int N = 1000;
constexpr int order = 2;

struct cell {
  double value;
};

namespace solver {

static void first(int n, double *a) {
#pragma acc parallel loop present(a[0:n])
  for (int i = 0; i < n; i++)
    a[i] = i + order;
}

constexpr int order = 4;

static void second(int n, const double *a, double *b) {
#pragma acc parallel loop present(a[0:n], b[0:n])
  for (int i = 0; i < n; i++)
    b[i] = a[i] + order;
}

} // namespace solver

static void fill(int n, double cell, double *a) {
#pragma acc parallel loop present(a[0:n])
  for (int i = 0; i < n; i++)
    a[i] = cell * i;
}

static void wrap(int n, const double *a, cell *cells) {
#pragma acc parallel loop present(a[0:n], cells[0:n])
  for (int k = 0; k < n; k++)
    cells[k].value = a[k];
}

static double normalise(int n, double *a) {
  double sum = 0, factor;
#pragma acc parallel loop reduction(+:sum)
  for (int i = 0; i < n; i++)
    sum += a[i];
  factor = 1 / sum;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] *= factor;
  return factor;
}

int main() {
  static double a[N], b[N];
  static cell cells[N];
#pragma acc data copy(a, b, cells)
  {
    solver::first(N, a);
    solver::second(N, a, b);
    fill(N, 3, a);
    wrap(N, a, cells);
  }
  CHECK_EACH(N, b[i] == i + 6 && cells[i].value == 3 * i);
  CHECK(normalise(3, a) == 1.0 / 9 && a[1] == 3 * (1.0 / 9));
  return verdict();
}
