// A region that numbers its lanes does not get fewer than it asked for in silence.
// no-kernel
// fails-with: a vector length of 13
#include <openacc.h>

int main(int count, char **words) {
  (void)words;
  const int lanes = 12 + count;
  int seen[13] = {0};
#pragma acc parallel loop gang vector num_gangs(1) vector_length(lanes) copy(seen)
  for (int i = 0; i < 13; i++)
    seen[__pgi_vectoridx()] = 1;
  return 0;
}
