// firstprivate gives each gang a copy that starts as the host's and never goes back.

#include "../check.h"
#include <stdlib.h>

enum { GANGS = 6, N = 50 };

static void scalars_arrays_and_structs(void) {
  int scalar = 1, array[N], out[GANGS][N];
  struct {
    int value;
  } record = {100};
  FILL(array, N, i);
#pragma acc parallel num_gangs(GANGS) firstprivate(scalar, array, record) copyout(out)
  {
    scalar += 1;
    record.value += 100;
    array[0] += 1000;
#pragma acc loop gang
    for (int row = 0; row < GANGS; row++)
#pragma acc loop vector
      for (int i = 0; i < N; i++)
        out[row][i] = scalar + record.value + array[i];
  }
  CHECK_EACH(GANGS * N, out[i / N][i % N] == 202 + (i % N == 0 ? 1000 : i % N));
  CHECK(scalar == 1 && array[0] == 0 && record.value == 100);
}

static void a_section(int n) {
  int *values = malloc((n + 1) * sizeof *values), out[GANGS];
  FILL(values, n + 1, i);
#pragma acc parallel num_gangs(GANGS) firstprivate(values[1:n]) copyout(out)
  {
    values[1] += values[n];
#pragma acc loop gang
    for (int row = 0; row < GANGS; row++)
      out[row] = values[1];
  }
  CHECK_EACH(GANGS, out[i] == n + 1);
  CHECK(values[1] == 1);
  free(values);
}

static void the_hosts_value_even_when_present(void) {
  int value = 1, seen = 0;
#pragma acc data copyin(value)
  {
    value = 2;
#pragma acc serial firstprivate(value) copyout(seen)
    seen = value;
  }
  CHECK(seen == 2);
}

int main(void) {
  scalars_arrays_and_structs();
  a_section(5);
  a_section(30000);
  the_hosts_value_even_when_present();
  return verdict();
}
