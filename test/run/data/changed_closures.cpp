// Lambdas and function objects keep what a region does to them, and see what they refer to.

#include "../check.h"

#include <cstdlib>

namespace {

constexpr int N = 40;

template <class Body> void in_order(Body &body) {
#pragma acc serial
  for (int i = 0; i < N; i++)
    body(i);
}

struct Total {
  int sum = 0;
  void operator()(int i) { sum += i; }
};

void state_is_kept() {
  int drawn[N];
  auto next = [state = 0]() mutable { return ++state; };
#pragma acc kernels
  {
    next();
    for (int i = 0; i < N; i++)
      drawn[i] = next();
  }
  CHECK_EACH(N, drawn[i] == i + 2);
  CHECK(next() == N + 2);

  auto draw = [&](int i) { drawn[i] = next(); };
  in_order(draw);
  CHECK(drawn[0] == N + 3 && next() == (2 * N) + 3);

  Total total;
  in_order(total);
  CHECK(total.sum == N * (N - 1) / 2);

  int *cursor = drawn;
  auto append = [cursor](int i) mutable { return *cursor++ = i; };
#pragma acc data copy(drawn)
#pragma acc serial
  for (int i = 0; i < N - 1; i++)
    append(i);
  append(N - 1);
  CHECK_EACH(N, drawn[i] == i);
}

void references_into_one_array() {
  int values[N] = {};
  const int &first = values[0];
  auto add = [&](int i) {
    const int seen = first;
    values[i] = seen + 1;
  };
  in_order(add);
  CHECK_EACH(N, values[i] == (i == 0 ? 1 : 2));
}

int early[N];

void a_reference_to_a_global() {
  static int cells[2];
  int &cell = cells[1];
  auto add = [&](int i) { cell += i; };
  in_order(add);
  CHECK(cells[1] == N * (N - 1) / 2);
}

struct BeforeMain {
  BeforeMain() {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      early[i] = 1;
  }
} before_main;

const int late = std::atoi("7");
int scaled(int i) { return late * i; }

void a_constant_that_is_set_late() {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    early[i] += scaled(i);
  CHECK_EACH(N, early[i] == 1 + (7 * i));
}

} // namespace

int main() {
  state_is_kept();
  references_into_one_array();
  a_reference_to_a_global();
  a_constant_that_is_set_late();
  return verdict();
}
