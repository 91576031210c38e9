// Accesses that the loop's text does not show keep the loop in order, and reach the host.
// env: ACC2CUDA_SHUFFLE=1

#include "../check.h"

#include <algorithm>
#include <utility>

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
  int Copied::*member = &Copied::value;
#pragma acc kernels
  for (int i = 1; i < N; i++)
    objects[i].*member = objects[i - 1].*member + 1;
  CHECK_EACH(N, objects[i].value == i);
}

} // namespace

int main() {
  constructors();
  destructors();
  lambdas();
  pointers_to_members();
  return verdict();
}
