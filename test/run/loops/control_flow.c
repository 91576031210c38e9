// if, while, switch, break, continue and goto around and inside partitioned loops.

#include "../check.h"

enum { ROWS = 9, N = 70 };

static int a[ROWS][N];

/// Whether every element of a row has this value. Clears the row.
static int row_is(int row, int value) {
  int right = 1;
  for (int i = 0; i < N; i++) {
    right &= a[row][i] == value;
    a[row][i] = 0;
  }
  return right;
}

static void branches(void) {
#pragma acc parallel loop gang worker num_workers(4)
  for (int row = 0; row < ROWS; row++) {
    if (row == 4)
      continue;
    if (row % 2 == 0) {
#pragma acc loop vector
      for (int i = 0; i < N; i++)
        a[row][i] += 1;
    } else {
#pragma acc loop vector
      for (int i = 0; i < N; i++)
        a[row][i] += 2;
    }
  }
  CHECK_EACH(ROWS, row_is(i, i == 4 ? 0 : 1 + i % 2));
}

static void a_switch_that_falls_through(void) {
#pragma acc parallel loop gang
  for (int row = 0; row < ROWS; row++) {
    switch (row % 3) {
    case 0:
#pragma acc loop vector
      for (int i = 0; i < N; i++)
        a[row][i] += 1;
      // fall through
    case 1:
#pragma acc loop vector
      for (int i = 0; i < N; i++)
        a[row][i] += 10;
      break;
    default:
      break;
    }
  }
  CHECK_EACH(ROWS, row_is(i, (i % 3 == 0) + 10 * (i % 3 < 2)));
}

static void a_condition_that_the_loop_changes(void) {
#pragma acc parallel loop gang
  for (int row = 0; row < ROWS; row++) {
    while (a[row][N - 1] < row) {
#pragma acc loop vector
      for (int i = 0; i < N; i++)
        a[row][i]++;
      if (a[row][0] == 6)
        break;
    }
  }
  CHECK_EACH(ROWS, row_is(i, i < 6 ? i : 6));
}

static void a_condition_with_a_side_effect(void) {
  int left[ROWS];
  FILL(left, ROWS, i);
#pragma acc parallel loop gang
  for (int row = 0; row < ROWS; row++) {
    do {
#pragma acc loop vector
      for (int i = 0; i < N; i++)
        a[row][i]++;
    } while (left[row]-- > 0);
  }
  CHECK_EACH(ROWS, row_is(i, i + 1) && left[i] == -1);
}

static void jumps(void) {
#pragma acc parallel loop gang
  for (int row = 0; row < ROWS; row++) {
    int rounds = 0;
    if (row == 2)
      goto done;
  again:
#pragma acc loop vector
    for (int i = 0; i < N; i++)
      a[row][i]++;
    if (++rounds < 3)
      goto again;
  done:;
  }
  CHECK_EACH(ROWS, row_is(i, i == 2 ? 0 : 3));
}

static void inside_the_innermost_loop(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    if (i % 2 == 1)
      continue;
    for (int k = 0;; k++) {
      if (k == i)
        break;
      a[0][i]++;
    }
  }
  CHECK_EACH(N, a[0][i] == (i % 2 == 1 ? 0 : i));
}

int main(void) {
  branches();
  a_switch_that_falls_through();
  a_condition_that_the_loop_changes();
  a_condition_with_a_side_effect();
  jumps();
  inside_the_innermost_loop();
  return verdict();
}
