// A vector length of 1024 around another file's routine, which needs many registers and a work
// array.
#include "../../check.h"

#pragma acc routine seq
double stir(int seed, int steps);

int main(void) {
  enum { N = 1100 };
  static double stirred[N];
#pragma acc parallel loop vector_length(1024) copyout(stirred)
  for (int i = 0; i < N; i++)
    stirred[i] = stir(i, 1 + (i % 3));
  for (int i = 0; i < N; i++)
    CHECK(stirred[i] == stir(i, 1 + (i % 3)));
  return verdict();
}
