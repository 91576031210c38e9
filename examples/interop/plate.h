// A heated plate for the solvers that split it into strips of rows, and the answer they must give.

#ifndef PLATE_H
#define PLATE_H

#include <stdio.h>
#include <string.h>

enum { ROWS = 50, COLUMNS = 64, STEPS = 60 };
typedef double Row[COLUMNS];

/// The first row of a strip. The strips share out the rows between the two fixed ones.
static inline int first_row(int strip, int strips) { return 1 + (ROWS - 2) * strip / strips; }

static inline void heat(Row *u) {
  for (int y = 0; y < ROWS; y++)
    for (int x = 0; x < COLUMNS; x++)
      u[y][x] = (x * 7 + y * 13) % 100;
}

static inline double mean_around(Row *u, int y, int x) {
  return 0.25 * (u[y][x - 1] + u[y][x + 1] + u[y - 1][x] + u[y + 1][x]);
}

/// Queues one Jacobi step on the current device, which holds the strip and a row on each side.
static inline void relax_strip(Row *u, Row *next, int first, int end) {
  const int rows = end - first;
#pragma acc data present(u[first - 1:rows + 2], next[first:rows])
  {
#pragma acc parallel loop collapse(2) async
    for (int y = first; y < end; y++)
      for (int x = 1; x < COLUMNS - 1; x++)
        next[y][x] = mean_around(u, y, x);
#pragma acc parallel loop collapse(2) async
    for (int y = first; y < end; y++)
      for (int x = 1; x < COLUMNS - 1; x++)
        u[y][x] = next[y][x];
  }
}

/// Compares with a serial solve, which does the same arithmetic, and gives the exit status.
static inline int check(Row *solved) {
  static Row u[ROWS], old[ROWS];
  heat(u);
  for (int step = 0; step < STEPS; step++) {
    memcpy(old, u, sizeof u);
    for (int y = 1; y < ROWS - 1; y++)
      for (int x = 1; x < COLUMNS - 1; x++)
        u[y][x] = mean_around(old, y, x);
  }
  int wrong = 0;
  for (int y = 0; y < ROWS; y++)
    for (int x = 0; x < COLUMNS; x++)
      wrong += solved[y][x] != u[y][x];
  printf("centre %.12f, %d points differ from a serial solve\n", solved[ROWS / 2][COLUMNS / 2],
         wrong);
  return wrong != 0;
}

#endif
