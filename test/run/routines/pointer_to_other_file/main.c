// A call through a pointer reaches a routine that this file only declares.
#include "../../check.h"

#pragma acc routine seq
double halved(double x);
double (*chosen(void))(double);

int main(void) {
  double (*const law)(double) = chosen();
  double results[10];
#pragma acc parallel loop copyout(results)
  for (int i = 0; i < 10; i++)
    results[i] = law(i);
  CHECK_EACH(10, results[i] == i / 2.0);
  return verdict();
}
