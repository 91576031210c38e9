// A loop of more than 2^31 iterations neither wraps nor stops short.
// flags: -O2

#include "../check.h"

int main(void) {
  const long n = (1L << 31) + 1000;
  long late = 0;
#pragma acc parallel loop reduction(+:late)
  for (long i = 0; i < n; i++)
    late += i >= n - 2000;
  CHECK(late == 2000);
  return verdict();
}
