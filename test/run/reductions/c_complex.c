// Reductions on C's complex types.

#include "../check.h"
#include <complex.h>

int main(void) {
  double complex sum = 1;
  float complex turned = 2;
#pragma acc parallel loop reduction(+:sum) reduction(*:turned)
  for (int k = 0; k < 101; k++) {
    sum += k + 2 * I;
    turned *= I;
  }
  CHECK(sum == 5051 + 202 * I);
  CHECK(turned == 2 * I);
  return verdict();
}
