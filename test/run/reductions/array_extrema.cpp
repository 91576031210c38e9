// Blocks that share copies of an array agree on its maxima and minima, for numbers of either sign
// and of every size. An element that gets no term stays as it is.

#include "../check.h"
#include "../sizes.h"

#include <vector>

template <class T> static void check_type(int offset) {
  constexpr int Groups = 150, Used = Groups - 1;
  const int n = by_device(5000, 500000);
  std::vector<T> values(n);
  // Some groups are all below zero, some all above it, and some on both sides.
  FILL(values, n, static_cast<T>(offset + i % Used / 2 + static_cast<int>(scattered(i, 20))));
  T top[Groups], bottom[Groups], most[Groups], least[Groups];
  for (int g = 0; g < Groups; g++) {
    top[g] = most[g] = static_cast<T>(offset + 30);
    bottom[g] = least[g] = static_cast<T>(offset + 70);
  }
#pragma acc parallel loop reduction(max:top) reduction(min:bottom)
  for (int i = 0; i < n; i++) {
    const int g = i % Used;
    if (values[i] > top[g])
      top[g] = values[i];
    if (values[i] < bottom[g])
      bottom[g] = values[i];
  }
  for (int i = 0; i < n; i++) {
    const int g = i % Used;
    most[g] = values[i] > most[g] ? values[i] : most[g];
    least[g] = values[i] < least[g] ? values[i] : least[g];
  }
  CHECK_EACH(Groups, top[i] == most[i] && bottom[i] == least[i]);
}

int main() {
  check_type<float>(-60);
  check_type<double>(-60);
  check_type<int>(-60);
  check_type<long>(-60);
  check_type<signed char>(-60);
  check_type<unsigned>(-60);
  check_type<unsigned short>(-60);
  return verdict();
}
