// OpenMP's routines link without -fopenmp, as programs written for nvc expect.

#include "../check.h"
#include <omp.h>

int main(void) {
  const double start = omp_get_wtime();
  int sum = 0;
#pragma acc parallel loop reduction(+:sum)
  for (int i = 0; i < 10; i++)
    sum += i;
  CHECK(sum == 45);
  CHECK(omp_get_wtime() > start);
  return verdict();
}
