// A template's instantiations can need different launches: other bounds, other checks, or one in
// parallel and one in order.

#include "../check.h"

template <class Real> void add_one(int count, Real *to, const Real *from) {
#pragma acc kernels
  for (int i = 0; i < count; i++)
    to[i] = from[i] + 1;
}

template <int Distance> void shift(int *values, int count) {
#pragma acc kernels copy(values[0:count + Distance])
  for (int i = 0; i < count; i++)
    values[i + Distance] = values[i] + 1;
}

template <class Real, int Size> struct Table {
  Real entries[Size];

  void number() {
#pragma acc kernels
    for (int i = 0; i < Size; i++)
      entries[i] = Real(i) / 2;
  }
};

int main() {
  enum { N = 300 };
  float narrow[N + 1] = {};
  double wide[N + 1] = {}, other[N];
#pragma acc data copy(narrow)
  add_one(N, narrow + 1, narrow);
  add_one(N, other, wide);
  CHECK_EACH(N, narrow[i] == float(i) && other[i] == 1);

  int values[N + 1] = {};
  shift<0>(values, N);
  CHECK_EACH(N, values[i] == 1);
  shift<1>(values, N);
  CHECK_EACH(N, values[i] == i + 1);

  Table<int, 40> whole{};
  Table<double, 500> halves{};
  whole.number();
  halves.number();
  CHECK(whole.entries[39] == 19 && halves.entries[499] == 249.5);
  return verdict();
}
