// A loop may start from its own index, or from a variable that its body goes on to change.

#include "../check.h"

enum { N = 1000 };

static void from_its_own_index(void) {
  int a[N] = {0}, i = 3;
#pragma acc parallel loop
  for (; i < N; i++)
    a[i]++;
  CHECK_EACH(N, a[i] == (i >= 3));

  i = 4;
#pragma acc parallel loop
  for (i = i + 1; i < N; i++)
    a[i]++;
  CHECK_EACH(N, a[i] == (i >= 3) + (i >= 5));

  i = 7;
#pragma acc serial loop
  for (; i < N; i++)
    a[i] = -1;
  CHECK(a[6] == 2 && a[7] == -1);

#pragma acc parallel
  {
    i = a[6];
#pragma acc loop
    for (; i < N; i++)
      a[i] = 9;
  }
  CHECK_EACH(N, a[i] == (i >= 2 ? 9 : 0));

  i = 10;
#pragma acc kernels
  for (; i < N; i++)
    a[i] = 1;
  CHECK(i == N && a[9] == 9 && a[10] == 1);
}

static void from_a_variable_that_changes(void) {
  int a[N] = {0}, value = 5;
#pragma acc kernels
  for (int i = value; i < N; i++) {
    a[i] = 1;
    value += 2;
  }
  CHECK(value == 5 + 2 * (N - 5));
  CHECK_EACH(N, a[i] == (i >= 5));

  value = 7;
#pragma acc kernels
  for (int i = value; i < N; i++) {
    value = N + i;
    a[i] = value;
  }
  CHECK(value == 2 * N - 1 && a[6] == 1 && a[7] == N + 7);

  value = 2;
#pragma acc kernels
  for (int i = value++; i < N; i++)
    a[i] = 4;
  CHECK(value == 3);
  CHECK_EACH(N, a[i] == (i >= 2 ? 4 : 0));
}

int main(void) {
  from_its_own_index();
  from_a_variable_that_changes();
  return verdict();
}
