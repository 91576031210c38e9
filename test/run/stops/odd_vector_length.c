// A region that numbers its lanes, and reduces over them, does not get fewer than it asked for in
// silence.
// no-kernel
// fails-with: a vector length of 13
#include <openacc.h>

int main(int count, char **words) {
  (void)words;
  const int lanes = 12 + count;
  int sum = 0;
#pragma acc parallel loop gang vector num_gangs(1) vector_length(lanes) reduction(+ : sum)
  for (int i = 0; i < 13; i++)
    sum += __pgi_vectoridx();
  return sum;
}
