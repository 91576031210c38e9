// Function objects that hold pointers, handed to templates; and regions in friends.
// env: ACC2CUDA_CHECK_IGNORE=stale

#include "../check.h"
#include <utility>

constexpr int N = 60;

template <class T> class View {
public:
  View(T *data, int pitch) : data_(data), pitch_(pitch) {}
  T &operator()(int row, int column) const { return data_[(row * pitch_) + column]; }

private:
  T *data_;
  int pitch_;
};

struct Sources {
  const int *terms[2];
};

struct AddRows : Sources {
  AddRows(const int *one, const int *other, View<int> to) : Sources{{one, other}}, to(to) {}
  void operator()(int i) const { to(i, 0) = terms[0][i] + terms[1][i]; }
  View<int> to;
};

template <class Body> void forall(Body &&given) {
  auto body = std::forward<Body>(given);
#pragma acc parallel loop firstprivate(body)
  for (int i = 0; i < N; i++)
    body(i);
}

struct Scaled {
  int factor;
  const int *from;
  int operator()(int i) const { return factor * from[i]; }
};

template <class Term> int sum_of(const Term &term) {
  int sum = 0;
#pragma acc parallel loop reduction(+:sum)
  for (int i = 0; i < N; i++)
    sum += term(i);
  return sum;
}

// The host's copies are spoilt, so that only device addresses give the right answers.
static void pointers_are_translated() {
  int one[N], other[N], table[N][2] = {};
  FILL(one, N, i);
  FILL(other, N, 100);
  const View<int> view(&table[0][0], 2);
#pragma acc data copyin(one, other) copy(table)
  {
    FILL(one, N, other[i] = -1);
    forall(AddRows(one, other, view));
    forall([=](int i) { view(i, 1) = 2 * view(i, 0); });
    Scaled twice{2, other};
    CHECK(sum_of(twice) == 200 * N);
#pragma acc data copyin(twice)
    {
      twice.factor = 3;
      CHECK(sum_of(twice) == 200 * N);
    }
  }
  CHECK_EACH(N, table[i][0] == i + 100 && table[i][1] == 2 * (i + 100));
}

template <class T> class Bag {
  T items_[N];

  friend T total(const Bag &bag) {
    T sum = 0;
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < N; i++)
      sum += bag.items_[i];
    return sum + sum_of([&](int i) { return bag.items_[i]; });
  }

public:
  explicit Bag(T item) { FILL(items_, N, item); }
};

int main() {
  pointers_are_translated();
  CHECK(total(Bag<int>(3)) == 6 * N);
  return verdict();
}
