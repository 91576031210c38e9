// A gang with several workers evaluates a vector routine's arguments once, for all its threads.
// targets: emulate gpu

#include "../check.h"

enum { GANGS = 3, N = 200 };

#pragma acc routine seq
static int next(int *counter) { return ++*counter; }

#pragma acc routine vector
static int fill(int *row, int value) {
#pragma acc loop vector
  for (int i = 0; i < N; i++)
    row[i] = value;
  return value;
}

int main(void) {
  static int counters[GANGS], rows[GANGS][N], seen[GANGS][N];
#pragma acc parallel loop gang num_workers(4)
  for (int gang = 0; gang < GANGS; gang++) {
    int calls = 10;
    fill(rows[gang], next(&counters[gang]));
    const int last = fill(rows[gang], calls++);
    fill(rows[gang], next(&counters[gang]) + calls++);
#pragma acc loop worker vector
    for (int i = 0; i < N; i++)
      seen[gang][i] = calls + last;
  }
  CHECK_EACH(GANGS, counters[i] == 2 && rows[i][N - 1] == 13);
  CHECK_EACH(GANGS * N, seen[i / N][i % N] == 22);
  return verdict();
}
