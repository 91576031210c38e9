// Terms are taken in another order only where the program allows it, and a NaN fares as it is
// written to.
// targets: emulate gpu

#include "../check.h"

#include <algorithm>
#include <cmath>

namespace {

constexpr int Rows = 8;
constexpr int N = 6000;

float terms[Rows][N];

#pragma acc routine vector
float sum_of(const float *row) {
  float sum = 0;
  for (int k = 0; k < N; k++)
    sum += row[k];
  return sum;
}

void loops_without_directives() {
  float wanted = 0;
  for (auto &row : terms)
    for (int k = 0; k < N; k++)
      row[k] = k % 2 != 0 ? 1e7F / static_cast<float>(k) : 0.3F;
  for (const float term : terms[0])
    wanted += term;

  float sums[Rows];
  float by_routine[Rows];
#pragma acc parallel loop gang
  for (int i = 0; i < Rows; i++) {
    float sum = 0;
    for (int k = 0; k < N; k++)
      sum += terms[i][k];
    sums[i] = sum;
  }
#pragma acc parallel loop gang
  for (int i = 0; i < Rows; i++)
    by_routine[i] = sum_of(terms[i]);
  CHECK_EACH(Rows, sums[i] == wanted && by_routine[i] == wanted);

  float whole = 0;
#pragma acc parallel copy(whole)
  for (int k = 0; k < N; k++)
    whole += terms[0][k];
  CHECK(whole == wanted);

  whole = 0;
#pragma acc parallel num_gangs(1) reduction(+ : whole)
  for (int k = 0; k < N; k++)
    whole += terms[0][k];
  CHECK(whole == wanted);
}

double larger(double one, double other) { return one > other ? one : other; }

bool same(double one, double other) {
  return one == other || (std::isnan(one) && std::isnan(other));
}

#define SAME_AS_HOST(directive, ...)                                                               \
  do {                                                                                             \
    double v = start;                                                                              \
    _Pragma(directive) for (int i = 0; i < N; i++) __VA_ARGS__;                                    \
    const double found = v;                                                                        \
    v = start;                                                                                     \
    for (int i = 0; i < N; i++)                                                                    \
      __VA_ARGS__;                                                                                 \
    CHECK(same(found, v));                                                                         \
  } while (false)

void extrema(const double *x, double start) {
  SAME_AS_HOST("acc kernels", v = v > x[i] ? v : x[i]);
  SAME_AS_HOST("acc kernels", v = larger(v, x[i]));
  SAME_AS_HOST("acc kernels", v = std::min(x[i], v));
  SAME_AS_HOST("acc kernels", v = std::max(v, x[i]));
  SAME_AS_HOST("acc kernels", if (x[i] < v) v = x[i]);
  SAME_AS_HOST("acc kernels", v = std::fmax(v, x[i]));
  SAME_AS_HOST("acc parallel loop reduction(max:v)", v = larger(v, x[i]));
}

void not_numbers() {
  static double x[N];
  for (int i = 0; i < N; i++)
    x[i] = i % 77;
  extrema(x, 5);
  extrema(x, NAN);
  x[N - 1] = NAN;
  extrema(x, 5);
  std::fill_n(x, N, NAN);
  extrema(x, 5);
}

void no_race() {
  int own = 5;
  int seen[N];
#pragma acc parallel loop num_gangs(1) vector_length(1)
  for (int i = 0; i < N; i++) {
    own += 2;
    seen[i] = i;
  }
  CHECK(own == 5 && seen[N - 1] == N - 1);
}

} // namespace

int main() {
  loops_without_directives();
  not_numbers();
  no_race();
  return verdict();
}
