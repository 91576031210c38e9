// The usual error path of C prints its message and ends the program.
// fails-with: cell 17 is negative
// fails-with: exit.c:10
#include <stdio.h>
#include <stdlib.h>

static double checked(const double *cells, int i) {
  if (cells[i] < 0) {
    fprintf(stderr, "cell %d is negative\n", i);
    exit(3);
  }
  return cells[i];
}

int main(void) {
  double cells[30] = {[17] = -1};
  double sum = 0;
#pragma acc parallel loop copyin(cells) reduction(+ : sum)
  for (int i = 0; i < 30; i++)
    sum += checked(cells, i);
  return 0;
}
