// A maximum treats a NaN as its statement does, however threads share out the terms.

#include "../check.h"

#include <cmath>

constexpr int Count = 3000;

template <class Number> static Number largest(const Number *values, Number most) {
#pragma acc parallel loop reduction(max:most) copyin(values[0:Count])
  for (int i = 0; i < Count; i++)
    if (values[i] > most)
      most = values[i];
  return most;
}

int main() {
  static double values[Count];
  static int counts[Count];
  FILL(values, Count, counts[i] = i % 1234);
  CHECK(largest(counts, 0) == 1233);
  CHECK(largest(values, 0.0) == 1233);
  CHECK(std::isnan(largest(values, std::nan(""))));

  double least = std::nan("");
#pragma acc parallel loop reduction(min:least)
  for (int i = 0; i < Count; i++)
    least = std::fmin(least, values[i] + 1);
  CHECK(least == 1);

  values[Count - 1] = std::nan("");
  double residual = 0;
#pragma acc parallel loop reduction(max:residual)
  for (int i = 0; i < Count; i++)
    residual = residual > values[i] ? residual : values[i];
  CHECK(std::isnan(residual));
  return verdict();
}
