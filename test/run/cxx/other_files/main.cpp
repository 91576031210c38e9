// A virtual call and a call through a pointer reach routines that another file defines.
#include "../../check.h"
#include "laws.h"

int main() {
  const Law &law = chosen_law();
  double (*const function)(double) = chosen_function();
  double results[10];
#pragma acc parallel loop copyout(results)
  for (int i = 0; i < 10; i++)
    results[i] = law.at(i) + function(i);
  CHECK_EACH(10, results[i] == i * i * i + i / 2.0);
  return verdict();
}
