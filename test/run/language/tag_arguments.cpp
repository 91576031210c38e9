// Instantiations that need different kernels are told apart by tags of one size.

#include "../check.h"

namespace tags {
struct Values {
  static constexpr bool slopes = false, shifts = false;
};
struct Slopes {
  static constexpr bool slopes = true, shifts = false;
};
} // namespace tags

constexpr int n = 100;
static int values[n], slopes[n];

template <class Wanted> void evaluate() {
#pragma acc kernels
  for (int i = 1; i < n; i++) {
    values[i] = i * i;
    if constexpr (Wanted::slopes)
      slopes[i] = 2 * i;
    if constexpr (Wanted::shifts)
      slopes[i] = slopes[i - 1] + 1;
  }
}

struct DeclaredLater {
  static constexpr bool slopes = false, shifts = true;
};

int main() {
  evaluate<tags::Values>();
  CHECK_EACH(n, values[i] == i * i && slopes[i] == 0);
  evaluate<tags::Slopes>();
  CHECK_EACH(n, slopes[i] == 2 * i);
  evaluate<DeclaredLater>();
  CHECK_EACH(n, slopes[i] == i);
  return verdict();
}
