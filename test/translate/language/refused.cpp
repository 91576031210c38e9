// What nvcc cannot compile, where Clang is ruled out, is refused at the user's line, with the calls that lead there.
// RUN: not %acc2cuda -acc-device-compiler=nvcc %s -- -std=c++20 2>&1 | FileCheck %s --implicit-check-not=error:

#include <algorithm>
#include <complex>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <optional>
#include <vector>

static int checked(int x) {
  if (x < 0)
    // CHECK: refused.cpp:[[@LINE+1]]:5: error: 'srand' is not available on the device
    srand(x);
  return x;
}

// CHECK: refused.cpp:[[@LINE+1]]:{{[0-9]+}}: note: 'checked' is called here
template <class T> constexpr T twice(T x) { return 2 * checked(x); }

void chain(int *out) {
  // CHECK: refused.cpp:[[@LINE+3]]:12: note: 'twice' is called here
  // CHECK: refused.cpp:[[@LINE+1]]:{{[0-9]+}}: note: in this compute region
#pragma acc serial copy(out[0 : 1])
  out[0] = twice(out[0]);
}

int elsewhere(int x);
struct Shape {
  virtual int sides() const { return 0; }
};
struct Wide {
  long double value;
};
thread_local int counter;

void calls(int *out, int (*function)(int), const Shape &shape, Wide wide, std::optional<int> maybe,
           std::complex<double> *z) {
#pragma acc serial copy(out[0 : 1], z[0 : 2])
  {
    // CHECK-COUNT-2: [[@LINE+1]]:{{[0-9]+}}: error: I/O streams cannot be used on the device; print with printf
    std::operator<<(std::cout, "text");
    // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: 'elsewhere' has no device code, because this file does not define it
    out[0] = elsewhere(1);
    // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: 'rand' is not available on the device; fill an array on the host
    out[0] += rand();
    // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: this call goes through a pointer that may hold the address of host code
    out[0] += function(2);
    // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: nvcc cannot call the virtual function 'Shape::sides'
    out[0] += shape.sides();
    // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: 'Wide' holds a long double
    out[0] += sizeof(Wide(wide)) + Wide(wide).value;
    // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: the device has no thread-local 'counter'
    out[0] += counter;

    // nvcc would drop the calls inside these constexpr templates and say nothing.
    // CHECK: [[@LINE+2]]:{{[0-9]+}}: error: 'std::__throw_bad_optional_access' is not available
    // CHECK: note: that happens inside 'std::optional<int>::value'
    out[0] += maybe.value();
    // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: 'std::operator+' is not available on the device
    z[0] = std::accumulate(z, z + 2, z[0]);
  }
}

void declares(int *out) {
#pragma acc serial copy(out[0 : 1])
  {
    // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: 'std::vector::~vector' is not available
    std::vector<int> local(3);
    out[0] = local[0];
  }
}

int negated(int x) { return -x; }
#pragma acc routine seq bind(negated)
auto bound_lambda = [](int x) { return x; };
struct Bound {
#pragma acc routine seq bind(negated)
  static int member(int x) { return x; }
};

void binds(int *out) {
#pragma acc serial copy(out[0 : 1])
  {
    // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: a bind clause cannot redirect a call from or to a lambda or a member function; call 'negated'
    out[0] = bound_lambda(1);
    // CHECK: [[@LINE+1]]:{{[0-9]+}}: error: a bind clause cannot redirect
    out[0] += Bound::member(1);
  }
}

int punned() {
  union {
    int whole[4];
    float real[4];
  };
#pragma acc serial
  // CHECK: [[@LINE+1]]:3: error: device code cannot use an anonymous union that is declared outside it
  whole[0] = 1;
  return whole[0];
}
