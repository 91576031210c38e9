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

static int steps_to(double goal) {
  register int step;
  double now = 0;
#pragma acc data copy(a)
  for (step = 0; now < goal; step++) {
    double before = now;
    now = total();
    if (step == 3)
      CHECK(now == before + N);
  }
  return step;
}

int main(void) {
  double first = total();
  double second = total();
  int count = N;
  CHECK(first == count && second == 2 * count);
  CHECK(steps_to(40 * count) == 38);
  return verdict();
}
