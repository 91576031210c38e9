// A square plate with one edge held at 100 degrees and three at 0, relaxed until it is steady.
//
// One `kernels` region holds both loop nests. It becomes two kernels, the second with a maximum
// that no clause mentions.

#include <math.h>
#include <stdio.h>

enum { SIDE = 41 };

static double plate[SIDE][SIDE], next[SIDE][SIDE];

int main(void) {
  for (int j = 0; j < SIDE; j++)
    plate[0][j] = 100;

  int steps = 0;
  double change;
#pragma acc data copy(plate) create(next)
  do {
    change = 0;
#pragma acc kernels
    {
      for (int i = 1; i < SIDE - 1; i++)
        for (int j = 1; j < SIDE - 1; j++)
          next[i][j] =
              0.25 * (plate[i - 1][j] + plate[i + 1][j] + plate[i][j - 1] + plate[i][j + 1]);

      for (int i = 1; i < SIDE - 1; i++) {
        for (int j = 1; j < SIDE - 1; j++) {
          change = fmax(change, fabs(next[i][j] - plate[i][j]));
          plate[i][j] = next[i][j];
        }
      }
    }
    steps++;
  } while (change > 1e-4);

  // By symmetry, each edge gives the centre a quarter of its temperature.
  double centre = plate[SIDE / 2][SIDE / 2];
  printf("steady after %d steps; the centre is at %.1f degrees\n", steps, centre);
  return fabs(centre - 25) < 0.1 ? 0 : 1;
}
