// Loops of one length under gang(static:*) give each iteration to the same gang, whatever they
// hold.

#include "../check.h"

enum { ROWS = 700, COLUMNS = 33 };

int main(void) {
  static int gang_of[3][ROWS], scale[ROWS], cells[ROWS][COLUMNS];
  int gangs = 0;
#pragma acc parallel num_gangs(5) copy(gangs)
  {
    int me;
#pragma acc atomic capture
    me = gangs++;
#pragma acc loop gang(static : *)
    for (int row = 0; row < ROWS; row++) {
      gang_of[0][row] = me;
      scale[row] = row;
    }
#pragma acc loop gang(static : *)
    for (int row = 0; row < ROWS; row++) {
      gang_of[1][row] = me;
#pragma acc loop vector
      for (int column = 0; column < COLUMNS; column++)
        cells[row][column] = scale[row] + column;
    }
#pragma acc loop gang(static : *) vector
    for (int row = 0; row < ROWS; row++)
      gang_of[2][row] = me;
  }
  CHECK_EACH(ROWS, gang_of[0][i] == gang_of[1][i] && gang_of[0][i] == gang_of[2][i]);
  CHECK_EACH(ROWS, cells[i][2] == i + 2);
  return verdict();
}
