// A template's kernel exists though only a branch for the host leads to it. Its function objects
// are declared after it, and differ in whether they can go by value.
// flags: -std=c++17 -acc-device-compiler=clang
#include "../check.h"

#include <openacc.h>

template <class Term> static int sumOf(const Term &given) {
  const auto term(given);
  int sum = 0;
#pragma acc parallel loop copyin(term) reduction(+ : sum)
  for (int i = 0; i < 10; i++)
    sum += term(i);
  return sum;
}

struct Plain {
  int operator()(int i) const { return i; }
};

struct Counted {
  static inline int ended = 0;
  Counted() = default;
  Counted(const Counted &) = default;
  ~Counted() { ++ended; }
  int operator()(int i) const { return 2 * i; }
};

int main() {
  int sums = 0;
  if (acc_on_device(acc_device_host))
    sums = sumOf(Plain()) + sumOf(Counted());
  CHECK(sums == 135 && Counted::ended == 2);
  return verdict();
}
