// The code around the parallel loops of a kernels construct means what it means in order.

#include "../check.h"

enum { Rows = 3, N = 300 };

static void a_gang_loop_in_a_parallel_loop(void) {
  int grid[Rows][N] = {{0}}, visits[Rows] = {0}, total = 0;
#pragma acc kernels
  for (int row = 0; row < Rows; row++) {
#pragma acc loop independent gang
    for (int i = 0; i < N; i++)
      grid[row][i]++;
    visits[row]++;
    total += 5;
  }
  CHECK_EACH(Rows, visits[i] == 1 && grid[i][N - 1] == 1);
  CHECK(total == 5 * Rows);
}

// The bound is on the device, so the host cannot run the outer loop.
static void a_sequential_loop_keeps_its_clauses(void) {
  int counts[1] = {Rows}, out[N] = {0}, row, step = 7;
#pragma acc kernels
  {
    int rows = counts[0];
#pragma acc loop seq private(step)
    for (row = 0; row < rows; row++) {
      step = row + 1;
#pragma acc loop independent
      for (int i = 0; i < N; i++)
        out[i] += step;
    }
  }
  CHECK_EACH(N, out[i] == 6);
  CHECK(step == 7);
}

static void a_loop_of_the_host_keeps_its_clauses(void) {
  int out[N] = {0};
#pragma acc kernels
  {
    int step = 7;
#pragma acc loop seq private(step)
    for (int row = 0; row < Rows; row++) {
      step = row + 1;
      for (int i = 0; i < N; i++)
        out[i] += step;
    }
    out[0] = step;
  }
  CHECK(out[0] == 7 && out[1] == 6);
}

static void an_inner_loop_keeps_its_clauses(void) {
  int grid[Rows][N], after[Rows];
#pragma acc kernels loop independent
  for (int row = 0; row < Rows; row++) {
    int value = row;
#pragma acc loop independent private(value)
    for (int i = 0; i < N; i++)
      grid[row][i] = value = i;
    after[row] = value;
  }
  CHECK_EACH(Rows, after[i] == i && grid[i][9] == 9);
}

static void a_pointer_that_one_kernel_moves_for_the_next(void) {
  int values[N] = {0}, skip[1] = {10};
  int *rest = values;
#pragma acc kernels copy(values)
  {
    rest += skip[0];
#pragma acc loop independent
    for (int i = 0; i < N - 10; i++)
      rest[i] = 1;
  }
  CHECK_EACH(N, values[i] == (i >= 10));
}

static void a_reduction_into_what_an_earlier_kernel_declared(void) {
  int start[1] = {5};
#pragma acc kernels
  {
    int total = start[0];
    for (int i = 0; i < N; i++)
      total += i;
    start[0] = total;
  }
  CHECK(start[0] == 5 + N * (N - 1) / 2);
}

static void the_last_value_of_an_inner_loop(int rows) {
  int out[N] = {0}, last = -1;
#pragma acc kernels
  for (int row = 0; row < rows; row++)
    for (int turn = 0; turn < row; turn++)
      for (int i = 0; i < N; i++) {
        last = row + i;
        out[i] += last;
      }
  CHECK(last == rows - 1 + N - 1);
}

static void a_section_reduced_around_a_plain_loop(void) {
  int counts[64] = {0}, *bins = counts, seen[N] = {0};
#pragma acc kernels loop seq reduction(+ : bins[0 : 64])
  for (int row = 0; row < Rows; row++) {
#pragma acc loop independent gang
    for (int i = 0; i < N; i++) {
#pragma acc loop independent vector
      for (int bin = 0; bin < 64; bin++)
        bins[bin]++;
      seen[i]++;
    }
  }
  CHECK_EACH(64, counts[i] == Rows * N && seen[i] == Rows);
}

static void counting_through_a_pointer_that_the_host_cannot_see(void) {
  int counts[4] = {0}, *bins = counts, values[N] = {1};
#pragma acc kernels copy(bins[0 : 4])
  {
    const int *rest = &values[values[0]];
#pragma acc loop independent
    for (int i = 0; i < N - 1; i++) {
#pragma acc atomic
      bins[rest[i]]++;
    }
  }
  CHECK(counts[0] == N - 1);
}

int main(void) {
  a_gang_loop_in_a_parallel_loop();
  a_sequential_loop_keeps_its_clauses();
  a_loop_of_the_host_keeps_its_clauses();
  a_pointer_that_one_kernel_moves_for_the_next();
  a_reduction_into_what_an_earlier_kernel_declared();
  the_last_value_of_an_inner_loop(Rows);
  a_section_reduced_around_a_plain_loop();
  counting_through_a_pointer_that_the_host_cannot_see();
  an_inner_loop_keeps_its_clauses();
  return verdict();
}
