/* An unsigned subscript may have a negative part, which nvcc needs help with. */
#include "../check.h"

enum { ROWS = 5, WIDTH = 180, FIRST = -3, END = 141 };

#pragma acc routine seq
static unsigned mixed(const unsigned *a, const unsigned *weights, unsigned row) {
  unsigned sum = 5;
  for (int i = FIRST; i < END; i++)
    sum ^= a[row * WIDTH + (i + 3) + 2] * weights[(int)((i + 3) * 1706617316L) / 536870912 + 4];
  return sum;
}

int main(void) {
  unsigned a[ROWS * WIDTH], weights[8], sums[2][ROWS];
  FILL(a, ROWS * WIDTH, 7 * i);
  FILL(weights, 8, 2 * i + 1);
#pragma acc parallel loop copyin(a, weights) copyout(sums)
  for (int copy = 0; copy < 2; copy++) {
#pragma acc loop seq
    for (unsigned row = 0; row < ROWS; row++)
      sums[copy][row] = mixed(a, weights, row);
  }
  CHECK_EACH(ROWS, sums[0][i] == mixed(a, weights, i) && sums[1][i] == sums[0][i]);
  return verdict();
}
