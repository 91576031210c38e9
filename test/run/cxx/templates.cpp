// Parameter packs, reference members and dependent bases in regions.
// flags: -std=c++17 -fno-rtti
#include "../check.h"

#include <tuple>

template <class... Terms> void add_up(double *sums, Terms... terms) {
#pragma acc parallel loop copyout(sums[0 : 10])
  for (int i = 0; i < 10; i++)
    sums[i] = (0.0 + ... + (i * terms)) + sizeof...(terms);
}

template <class Body, class... Arguments> void forall(Body body, const Arguments &...arguments) {
#pragma acc parallel loop
  for (int i = 0; i < 10; i++)
    body(i, arguments...);
}

template <class... Arrays> void number(Arrays &...arrays) {
#pragma acc parallel loop
  for (int i = 0; i < 10; i++)
    ((arrays[i] = i), ...);
}

static void packs() {
  double sums[10];
  add_up(sums, 1, 0.5, 2.0F);
  CHECK_EACH(10, sums[i] == 3.5 * i + 3);
  add_up(sums);
  CHECK_EACH(10, sums[i] == 0);

  forall([&](int i, int by, double from) { sums[i] = from + by * i; }, 2, 0.25);
  CHECK_EACH(10, sums[i] == 0.25 + 2 * i);

  int whole[10];
  number(sums, whole);
  CHECK_EACH(10, sums[i] == i && whole[i] == i);
}

struct Settings {
  double scale = 4;
};

struct Scaler {
  const Settings &settings;
  double (&values)[10];
  int &last;

  void run() const {
#pragma acc parallel loop
    for (int i = 0; i < 10; i++) {
      values[i] = settings.scale * i;
      if (i == 9)
        last = i;
    }
  }
};

static void reference_members() {
  const Settings settings;
  double values[10];
  int last = 0;
  Scaler{settings, values, last}.run();
  CHECK_EACH(10, values[i] == 4 * i);
  CHECK(last == 9);
}

template <class T> struct Storage {
  T *data;
};
template <class T> struct StorageFor {
  using type = Storage<T>;
};
template <class T> struct Handle : StorageFor<T>::type {
  explicit Handle(T *data) { this->data = data; }
  T &operator()(int i) const { return this->data[i]; }
};

static void dependent_base() {
  double values[10];
  const Handle<double> handle(values);
#pragma acc data copyout(values)
  forall([=](int i) { handle(i) = 3 * i; });
  CHECK_EACH(10, values[i] == 3 * i);
}

/// Its instantiations have one size, and the same words in their names.
template <class First, class Second> struct Both {
  First first;
  Second second;
  static double at(const double *values, int i) { return values[i]; }
  static double at(long value, int /*i*/) { return static_cast<double>(value); }
  double operator()(int i) const { return at(first, i) - at(second, i); }
};

template <class Term> double sum(const Term &term) {
  double total = 0;
#pragma acc parallel loop reduction(+ : total) copyin(term)
  for (int i = 0; i < 10; i++)
    total += term(i);
  return total;
}

static void permuted_arguments() {
  double values[10];
  FILL(values, 10, i);
#pragma acc data copyin(values)
  {
    CHECK(sum(Both<double *, long>{values, 2}) == 25);
    CHECK(sum(Both<long, double *>{2, values}) == -25);
  }
}

/// Its instantiations differ only in a pack, and its kernel cannot name the number's type.
template <class... Tags> class Scaled {
  using Number = std::common_type_t<Tags...>;

public:
  template <class... Unused> static double twice(Number given) {
    double result[1];
#pragma acc serial copyout(result)
    result[0] = 2 * given;
    return result[0];
  }
};

template <class... Numbers> double last_of(Numbers... /*unused*/) {
  const std::tuple<Numbers...> all{Numbers(3)...};
  double result[1];
#pragma acc data copyout(result)
  forall([all, &result](int i) {
    if (i == 0)
      result[0] = std::get<sizeof...(Numbers) - 1>(all);
  });
  return result[0];
}

int main() {
  CHECK(Scaled<float>::twice(0.25F) == 0.5 && Scaled<int, short>::twice(-3) == -6);
  CHECK(last_of(1, 2.0) == 3);
  permuted_arguments();
  packs();
  reference_members();
  dependent_base();
  return verdict();
}
