/* Subscripts made from one distance between pointers stay apart, which ptxas needs help with. */
#include "../check.h"

enum { ORIGIN = 939, WIDTH = 3, ROWS = 5, SIZE = 1000 };

int main(void) {
  unsigned table[SIZE], once[ROWS][WIDTH], twice[ROWS][WIDTH];
  unsigned *a = table;
  FILL(table, SIZE, 7 * i);
#pragma acc parallel loop collapse(2) copyin(a[0 : SIZE]) copyout(once, twice)
  for (int row = 0; row < ROWS; row++)
    for (const unsigned *p = &a[ORIGIN]; p < &a[ORIGIN] + WIDTH; p++) {
      const int k = (int)(p - &a[ORIGIN]);
      const unsigned near = a[ORIGIN + k], far = a[ORIGIN + 2 * k];
      once[row][k] = near;
      twice[row][k] = far;
    }
  for (int row = 0; row < ROWS; row++)
    CHECK_EACH(WIDTH, once[row][i] == a[ORIGIN + i] && twice[row][i] == a[ORIGIN + 2 * i]);
  return verdict();
}
