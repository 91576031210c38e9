// Pointers to functions and to members, made on the host, are called in regions.
#include "../check.h"

#include <cmath>

struct Base {
  int bias = 5;
};

struct Law : virtual Base {
  int plain(int x) const { return x + bias; }
  virtual int chosen(int x) const { return x; }
};

struct Twice : Law {
  int chosen(int x) const override { return 2 * x + bias; }
};

static int apply(const Law &law, int (Law::*member)(int) const) {
  int result = 0;
#pragma acc serial copyout(result)
  result = (law.*member)(10);
  return result;
}

static double at_four(double (*function)(double)) {
  double result = 0;
#pragma acc serial copyout(result)
  result = function(4);
  return result;
}

int main() {
  const Twice twice;
  CHECK(apply(twice, &Law::plain) == 15);
  CHECK(apply(twice, &Law::chosen) == 25);
  CHECK(at_four([](double x) { return x + 1; }) == 5);
  CHECK(at_four(std::sqrt) == 2);
  return verdict();
}
