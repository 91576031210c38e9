// Code between levels runs once, and the threads below and after it see what it did.

#include "../check.h"

enum { ROWS = 6, GROUPS = 5, N = 100 };

static void once_a_gang(void) {
  int counts[ROWS] = {0}, out[ROWS][N];
#pragma acc parallel loop gang copy(counts) copyout(out)
  for (int row = 0; row < ROWS; row++) {
    int seen = counts[row] += row + 1;
#pragma acc loop vector
    for (int i = 0; i < N; i++)
      out[row][i] = seen + counts[row];
    counts[row] *= 10;
  }
  CHECK_EACH(ROWS, counts[i] == 10 * (i + 1));
  CHECK_EACH(ROWS * N, out[i / N][i % N] == 2 * (i / N + 1));
}

static void workers_with_unequal_work(int lanes) {
  int counts[ROWS][GROUPS] = {{0}}, out[ROWS][GROUPS][N] = {{{0}}};
#pragma acc parallel loop gang num_workers(3) vector_length(lanes) copy(counts, out)
  for (int row = 0; row < ROWS; row++) {
#pragma acc loop worker
    for (int group = 0; group < GROUPS; group++) {
      for (int round = 0; round <= group; round++) {
        int step = ++counts[row][group];
#pragma acc loop vector
        for (int i = 0; i < N; i++)
          out[row][group][i] += step;
      }
    }
  }
  CHECK_EACH(ROWS * GROUPS, counts[i / GROUPS][i % GROUPS] == i % GROUPS + 1);
  CHECK_EACH(GROUPS * N, out[ROWS - 1][i / N][i % N] == (i / N + 1) * (i / N + 2) / 2);
}

static void one_loop_sees_the_last(void) {
  int a[ROWS][N], b[ROWS][N], ends[ROWS];
#pragma acc parallel loop gang copyout(a, b, ends)
  for (int row = 0; row < ROWS; row++) {
#pragma acc loop vector
    for (int i = 0; i < N; i++)
      a[row][i] = row + i;
#pragma acc loop worker
    for (int i = 0; i < N; i++)
      b[row][i] = a[row][N - 1 - i];
    ends[row] = b[row][0] + b[row][N - 1];
  }
  CHECK_EACH(ROWS * N, b[i / N][i % N] == i / N + N - 1 - i % N);
  CHECK_EACH(ROWS, ends[i] == 2 * i + N - 1);
}

static void a_value_read_before_it_is_overwritten(void) {
  int a[ROWS][N];
  FILL(&a[0][0], ROWS * N, i + 1);
#pragma acc parallel loop gang copy(a)
  for (int row = 0; row < ROWS; row++) {
    int pivot = a[row][0];
#pragma acc loop vector
    for (int i = 0; i < N; i++)
      a[row][i] -= pivot;
  }
  CHECK_EACH(ROWS * N, a[i / N][i % N] == i % N);
}

static void one_lane_sets_the_gangs_flag(void) {
  int found[ROWS];
#pragma acc parallel loop gang copyout(found)
  for (int row = 0; row < ROWS; row++) {
    int where = -1;
#pragma acc loop vector
    for (int i = 0; i < N; i++)
      if (i == 25 * row + 3)
        where = i;
    found[row] = where;
  }
  CHECK_EACH(ROWS, found[i] == (i < 4 ? 25 * i + 3 : -1));
}

int main(void) {
  once_a_gang();
  workers_with_unequal_work(32);
  workers_with_unequal_work(64);
  one_loop_sees_the_last();
  a_value_read_before_it_is_overwritten();
  one_lane_sets_the_gangs_flag();
  return verdict();
}
