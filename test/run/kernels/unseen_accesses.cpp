// Accesses that the loop's text does not show keep the loop in order, and reach the host.
// env: ACC2CUDA_SHUFFLE=1

#include "../check.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

namespace {

enum { N = 300 };

struct Copied {
  int value = 0;
  Copied() = default;
  Copied(const Copied &other) : value(other.value) {}
};

struct Previous {
  int value;
  explicit Previous(const int *element) : value(element[-1]) {}
};

struct Handover {
  int *element;
  ~Handover() { element[1] = element[0] + 1; }
};

void constructors() {
  Copied objects[N];
  int a[N] = {}, b[N] = {};
#pragma acc kernels
  {
    for (int i = 1; i < N; i++) {
      const Copied last(objects[i - 1]);
      objects[i].value = last.value + 1;
    }
    for (int i = 1; i < N; i++)
      a[i] = Previous(&a[i]).value + 1;
    for (int i = 1; i < N; i++) {
      const std::pair<int, int> both(b[i - 1], b[i]);
      b[i] = both.first + 1;
    }
  }
  CHECK_EACH(N, objects[i].value == i && a[i] == i && b[i] == i);
}

void destructors() {
  int a[N] = {};
#pragma acc kernels
  for (int i = 0; i < N - 1; i++)
    const Handover at_end{&a[i]};
  CHECK_EACH(N, a[i] == i);
}

void lambdas() {
  int a[N] = {}, b[N] = {}, c[N] = {};
#pragma acc kernels
  for (int i = 1; i < N; i++) {
    const auto step = [&](int k) { a[k] = a[k - 1] + 1; };
    step(i);
  }
  const auto store = [&](int k, int value) { b[k] = value; };
#pragma acc kernels
  for (int i = 1; i < N; i++)
    store(i, b[i - 1] + 1);
#pragma acc kernels
  for (int i = 1; i < N; i++)
    c[i] = std::max(0, 1, [&](int, int) { return c[i - 1] == 0; });
  CHECK_EACH(N, a[i] == i && b[i] == i && c[i] == i % 2);
}

void pointers_to_members() {
  Copied objects[N];
#pragma acc kernels
  for (int i = 1; i < N; i++) {
    int Copied::*member = &Copied::value;
    objects[i].*member = objects[i - 1].*member + 1;
  }
  CHECK_EACH(N, objects[i].value == i);
}

void choices(int *even, int *odd) {
  int a[N] = {}, b[N] = {};
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    (i % 2 != 0 ? a[i] : b[i]) += 1;
    (i % 2 != 0 ? odd[i] : even[i]) += 1;
  }
  CHECK_EACH(N, a[i] == i % 2 && b[i] == 1 - i % 2 && odd[i] == a[i] && even[i] == b[i]);
}

void references() {
  int a[N] = {};
  std::vector<int> values(N);
  std::vector<int> &same = values;
#pragma acc kernels
  {
    for (int i = 1; i < N; i++) {
      int &element{a[i]};
      element = a[i - 1] + 1;
    }
    for (int i = 1; i < N; i++)
      same[i] = values[i - 1] + 1;
  }
  CHECK_EACH(N, a[i] == i && values[i] == i);
}

struct Bound {
  int &element;
};

struct Tally {
  mutable int count;
  void add(int more) const { count += more; }
};

void add_to(int &element, int more) { element += more; }

void only_writes() {
  int a[N] = {}, b[N] = {}, c[N] = {};
  const Tally tallies[N] = {};
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    const Bound bound{a[i]};
    bound.element = i;
  }
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    [row = b, i] { row[i] = i; }();
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    void (*const change)(int &, int) = add_to;
    change(c[i], i);
    tallies[i].add(i);
  }
  CHECK_EACH(N, a[i] == i && b[i] == i && c[i] == i && tallies[i].count == i);
}

struct Basic {
  int value = 0;
};

struct Extended : Basic {
  int more = 7;
};

void base_only(Extended *__restrict objects) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    static_cast<Basic &>(objects[i]) = Basic();
  CHECK_EACH(N, objects[i].more == 7);
}

void read_afterwards() {
  int a[N];
  int last = 0, kept = 0;
  const auto view = std::cref(kept);
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    last = kept = i;
    a[i] = last + kept;
  }
  char sized[last + 1];
  CHECK(sizeof sized == N && view.get() == N - 1 && a[1] == 2);
}

template <int Number> struct Axis {
  int offset = Number;
};

struct Plane : Axis<0>, Axis<1> {};

void namesakes() {
  Plane both;
  int a[N] = {};
#pragma acc kernels
  for (int i = 0; i < N - 1; i++)
    a[i + both.Axis<1>::offset] = a[i + both.Axis<0>::offset] + 1;
  CHECK_EACH(N, a[i] == i);
}

} // namespace

int main() {
  constructors();
  destructors();
  lambdas();
  pointers_to_members();
  int even[N] = {}, odd[N] = {};
  choices(even, odd);
  references();
  only_writes();
  Extended objects[N];
  base_only(objects);
  read_afterwards();
  namesakes();
  return verdict();
}
