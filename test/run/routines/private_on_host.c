// A routine's loops have their private copies when the host runs them too.

#include "../check.h"

#pragma acc routine vector
static int unchanged(int value, int *row) {
  int i = 5;
#pragma acc loop vector private(value)
  for (i = 0; i < 2; i++) {
    value = i;
    row[i] = value;
  }
  return value + i;
}

int main(void) {
  int rows[4][2];
  int seen[4];
  for (int on_device = 0; on_device < 2; on_device++) {
#pragma acc parallel loop gang if (on_device)
    for (int i = 0; i < 4; i++)
      seen[i] = unchanged(7, rows[i]);
    CHECK_EACH(4, seen[i] == 12 && rows[i][1] == 1);
  }
  return verdict();
}
