// A Gauss-Seidel sweep by anti-diagonals: thousands of launches, each with its own bounds.

#include "../time_loops.h"

static void sweep(int side, double *field) {
  for (int diagonal = 2; diagonal < 2 * side - 1; diagonal++) {
    const int top = diagonal < side ? 1 : diagonal - side + 1;
    const int end = diagonal < side ? diagonal : side;
#pragma acc parallel loop present(field[0:side * side])
    for (int y = top; y < end; y++) {
      const int at = y * side + diagonal - y;
      field[at] = 0.4 * field[at] + 0.3 * (field[at - 1] + field[at - side]);
    }
  }
}

int main(void) {
  int side = FRONT_SIDE, cells = side * side;
  double *field = random_doubles(cells, 1);
  stopwatch watch = {0};
#pragma acc enter data copyin(field[0:cells])
  while (lap(&watch))
    sweep(side, field);
#pragma acc exit data copyout(field[0:cells])
  report(&watch, checksum_doubles(field, cells));
}
