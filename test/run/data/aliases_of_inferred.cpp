// A pointer in memory may lead into another's inferred section, where its bounds show that it fits.

#include "../check.h"

#include <cstdlib>

enum { N = 300 };

double *shared;

struct View {
  const double *cells;
  double at(int i) const { return cells[i]; }
};

struct Constant {
  double at(int /*i*/) const { return 5; }
};

static double scale() { return shared != nullptr ? 2 : 0; }
static double shared_at(int i) { return shared[i]; }

template <class Source> static void add_one(double *to, Source from) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    to[i] = from.at(i) + 1;
}

template <class Function> static void apply(double *to, Function value) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    to[i] = value(i);
}

int main() {
  auto *a = static_cast<double *>(std::calloc(N, sizeof(double)));
  add_one(a, Constant{});
  add_one(a, View{a});
  CHECK_EACH(N, a[i] == 7);

  apply(a, [=](int i) { return a[i] + i; });
  apply(a, [&](int i) { return a[i] + i; });
  const double *same = a;
  apply(a, [=](int i) { return same[i] - 7; });
  CHECK_EACH(N, a[i] == 2 * i);

  shared = a;
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    shared[i] *= scale();
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    a[i] = shared_at(i) + 1;
  CHECK_EACH(N, a[i] == 4 * i + 1);
  std::free(a);
  return verdict();
}
