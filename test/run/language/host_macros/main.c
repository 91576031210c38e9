/* A macro has in a kernel the value that the host's compiler gives it. */
#include "choices.h"

#include "../../check.h"

#include <complex.h>
#include <string.h>

static int twice(int value) { return SAFELY(value) * 2; }

static void compiler(void) {
  int out[6];
#pragma acc serial copyout(out)
  {
    out[0] = VENDOR;
    out[1] = BUILTINS;
    out[2] = sizeof(real);
    out[3] = HEADERS;
    out[4] = PREDEFINED;
    out[5] = sizeof __VERSION__;
  }
  const int want[] = {VENDOR, BUILTINS, sizeof(real), HEADERS, PREDEFINED, sizeof __VERSION__};
  CHECK_EACH(6, out[i] == want[i]);
  CHECK(twice(4) == 8);
}

static void library(void) {
  double complex z = 0;
#pragma acc serial copy(z)
#ifdef __clang__
  z = 1 + 2 * I;
#else
  z = CMPLX(1, 2);
#endif
  CHECK(z == 1 + 2 * I);
}

static void counter(void) {
  const int first = __COUNTER__;
  int out[4] = {0};
#pragma acc parallel loop copy(out)
  for (int i = 0; i < 4 + 0 * __COUNTER__; i++)
    out[i] = __COUNTER__;
  CHECK(out[3] == first + 2 && __COUNTER__ == first + 3);
}

static void lines(void) {
  int line = 0, initial = 0;
#line 700 "equations.txt"
#pragma acc serial copy(line, initial)
  {
    line = __LINE__;
    initial = __FILE__[0];
#line 40
  }
  const int after = __LINE__;
  CHECK(line == 702 && initial == 'e');
  CHECK(after == 41 && strcmp(__FILE__, "equations.txt") == 0);
}

int main(void) {
  compiler();
  library();
  counter();
  lines();
  return verdict();
}
