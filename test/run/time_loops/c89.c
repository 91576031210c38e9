// Deferring puts no statement among the declarations that open a block.
//
// flags: -O2 -Wdeclaration-after-statement -Werror

#include "../check.h"

enum { N = 100 };
static double a[N];

static double total(void) {
  int i;
  double sum = 0;
#pragma acc parallel loop reduction(+:sum)
  for (i = 0; i < N; i++)
    sum += ++a[i];
  return sum;
}

int main(void) {
  double first = total();
  double second = total();
  int count = N;
  CHECK(first == count && second == 2 * count);
  return verdict();
}
