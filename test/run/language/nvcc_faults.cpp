// C++ that nvcc would get wrong as it stands.

#include "../check.h"

constexpr int N = 40;

// Its copy constructor makes it a class that is returned through memory.
struct Handle {
  int *at;
  explicit Handle(int *at) : at(at) {}
  Handle(const Handle &other) : at(other.at + 0) {}
};

__attribute__((const)) Handle element(int *array, int index);
Handle element(int *array, int index) { return Handle(array + index); }

[[gnu::pure]] static Handle next(const Handle &handle) { return Handle(handle.at + 1); }

template <class Body> void for_each_index(int *out, Body body) {
#pragma acc parallel loop copyout(out[0:N])
  for (int i = 0; i < N; i++)
    out[i] = body(i);
}

namespace library {
namespace {

void results_of_pure_functions() {
  int a[N] = {};
#pragma acc parallel loop copy(a)
  for (int i = 0; i < N; i++)
    *element(a, i).at = i;
#pragma acc parallel loop copy(a)
  for (int i = 1; i < N; i++)
    *next(Handle(a + i - 1)).at *= 2;
  CHECK_EACH(N, a[i] == 2 * i);
}

} // namespace

void closure_in_a_used_namespace() {
  int a[N];
  for_each_index(a, [](int i) { return 3 * i; });
  CHECK_EACH(N, a[i] == 3 * i);
}

} // namespace library

using namespace library;

namespace {
namespace {

void nested_unnamed_namespaces() {
  int a[N];
  for_each_index(a, [](int i) { return i; });
#pragma acc parallel loop copy(a)
  for (int i = 0; i < N; i++)
    a[i] += 1;
  CHECK_EACH(N, a[i] == i + 1);
}

struct Point {
  int x, y;
};

void pointer_to_a_member(int Point::*member) {
  Point points[N] = {};
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    points[i].*member = i;
  CHECK_EACH(N, points[i].x == 0 && points[i].y == i);
}

} // namespace
} // namespace

int main() {
  pointer_to_a_member(&Point::y);
  results_of_pure_functions();
  closure_in_a_used_namespace();
  nested_unnamed_namespaces();
  return verdict();
}
