// Clang's device code stores floating-point results by bytes, directly and through references.
// flags: -acc-device-compiler=clang
#include "../check.h"

#include <cstring>

struct __attribute__((packed)) Sample {
  char tag;
  double wide;
  float narrow;
};

struct Pair {
  double first, second;
  void scale(double by) { first *= by, second *= by; }
};

#pragma pack(push, 1)
struct Tagged {
  char tag;
  Pair pair;
};
#pragma pack(pop)

int main() {
  constexpr int n = 40;
  Sample samples[n];
  Tagged pairs[n];
  unsigned lows[n];
  FILL(samples, n, Sample{'s', 1.1 * i, 1.1F * i});
  FILL(pairs, n, Tagged{'t', {1.1 * i, 2.5}});
#pragma acc parallel loop copy(samples, pairs) copyout(lows)
  for (int i = 0; i < n; i++) {
    const double thrice = 3 * samples[i].wide;
    std::memcpy(&lows[i], &thrice, sizeof lows[i]);
    samples[i].wide *= 2;
    samples[i].narrow *= 2;
    pairs[i].pair.scale(4);
  }
  for (int i = 0; i < n; i++) {
    const double thrice = 3 * (1.1 * i);
    CHECK(std::memcmp(&lows[i], &thrice, sizeof lows[i]) == 0);
  }
  CHECK_EACH(n, samples[i].wide == 2 * (1.1 * i) && samples[i].narrow == 2 * (1.1F * i));
  CHECK_EACH(n, pairs[i].pair.first == 4 * (1.1 * i) && pairs[i].pair.second == 10);
  return verdict();
}
