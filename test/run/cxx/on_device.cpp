// A branch that acc_on_device rules out may hold any host code, with `if constexpr` too.
// flags: -std=c++17
#include "../check.h"

#include <openacc.h>
#include <sstream>

#define ON_DEVICE(...)                                                                             \
  if constexpr (acc_on_device(acc_device_not_host)) {                                              \
    __VA_ARGS__                                                                                    \
  }
#define ON_HOST(...)                                                                               \
  if constexpr (acc_on_device(acc_device_host)) {                                                  \
    __VA_ARGS__                                                                                    \
  }

static int digits(int number) {
  std::ostringstream text;
  text << number;
  return static_cast<int>(text.str().size());
}

template <class Number> Number by_macros(Number x) {
  ON_HOST(return digits(x);)
  ON_DEVICE(return -x;)
}

static int by_test(int x) {
  if (!acc_on_device(acc_device_host))
    return -x;
  else
    return digits(x);
}

int main() {
  int results[2];
#pragma acc serial copyout(results)
  {
    results[0] = by_macros(123);
    results[1] = by_test(4567);
  }
  CHECK(results[0] == -123 && results[1] == -4567);
  CHECK(by_macros(123) == 3 && by_test(4567) == 4);
  return verdict();
}
