// A kernels region sees the scalars that earlier work on its queue has yet to bring back.

#include "../check.h"

enum { N = 20 };

static int total;

static void in_one_function(void) {
  int values[N];
  int marks[N] = {0};
  int count = 0;
  FILL(values, N, i % 2);
#pragma acc kernels async(1)
  for (int i = 0; i < N; i++)
    count += values[i];
#pragma acc kernels async(1)
  for (int i = 0; i < count; i++)
    marks[i] = count;
#pragma acc wait
  CHECK_EACH(N, marks[i] == (i < N / 2 ? N / 2 : 0));
}

static void add_up(void) {
#pragma acc parallel loop reduction(+:total) async(1)
  for (int i = 0; i < N; i++)
    total += 2;
}

static void across_functions(void) {
  int shares[N];
  add_up();
#pragma acc kernels async(2) wait(1)
  for (int i = 0; i < N; i++)
    shares[i] = total;
#pragma acc wait
  CHECK_EACH(N, shares[i] == 2 * N);
}

int main(void) {
  in_one_function();
  across_functions();
  return verdict();
}
