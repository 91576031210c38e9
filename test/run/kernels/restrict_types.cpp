// A kernel's form for separate arrays builds, whatever stands for its pointers.

#include "../check.h"

#include <array>
#include <vector>

constexpr int Size = 64;

template <class From, class To> static void add_up(From from, To to) {
#pragma acc parallel loop
  for (int i = 0; i < Size; i++) {
#pragma acc loop seq
    for (int k = 0; k < 3; k++)
      to[i] += from[i];
  }
}

template <class From, class To> static void add_iterated(From from, To to) {
#pragma acc parallel loop
  for (int i = 0; i < Size; i++) {
#pragma acc loop seq
    for (int k = 0; k < 3; k++)
      to[i] += from[i];
  }
}

static void add_referred(const std::array<int, Size> &from, std::array<int, Size> &to) {
#pragma acc parallel loop present(from, to)
  for (int i = 0; i < Size; i++) {
#pragma acc loop seq
    for (int k = 0; k < 3; k++)
      to[i] += from[i];
  }
}

struct Scaler {
  int factor = 3;

  void add(const int *from, int *to) const {
#pragma acc parallel loop copyin(from[0:Size]) copy(to[0:Size])
    for (int i = 0; i < Size; i++) {
#pragma acc loop seq
      for (int k = 0; k < factor; k++)
        to[i] += from[i];
    }
  }
};

int main() {
  std::vector<int> ones(Size, 1), sums(Size);
#pragma acc data copyin(ones[0:Size]) copy(sums[0:Size])
  {
    add_up(ones.data(), sums.data());
    add_iterated(ones.begin(), sums.begin());
  }
  Scaler().add(ones.data(), sums.data());
  CHECK_EACH(Size, sums[i] == 9);

  std::array<int, Size> first, second = {};
  first.fill(1);
#pragma acc data copy(first, second)
  {
    add_referred(first, second);
    add_referred(first, first);
  }
  CHECK_EACH(Size, second[i] == 3 && first[i] == 8);
  return verdict();
}
