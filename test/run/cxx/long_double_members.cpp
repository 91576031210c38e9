// A class with a long double has the host's layout, and the type's functions its precision.
#include "../check.h"

#include <cmath>

struct Sample {
  char tag;
  long double value;
  int count;
};

static long double weight(int i) {
  static const long double weights[] = {1.0L / 7, 2, 0.3L};
  return weights[i % 3];
}

int main() {
  Sample samples[16];
  FILL(samples, 16, Sample{'a', 1 + i / 3.0L, i});
#pragma acc parallel loop copy(samples)
  for (int i = 0; i < 16; i++) {
    Sample &each = samples[i];
    each.value =
        weight(i) + std::log(each.value) + std::exp(each.value / each.count++ > 9 ? 0 : each.value);
  }
  for (int k = 0; k < 16; k++) {
    const long double given = 1 + k / 3.0L;
    const long double expected = weight(k) + std::log(given) + std::exp(k == 0 ? 0 : given);
    CHECK(std::fabs(samples[k].value - expected) < 1e-18L * expected);
    CHECK(samples[k].count == k + 1 && samples[k].tag == 'a');
  }
  return verdict();
}
