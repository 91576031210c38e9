// private gives each gang, worker or lane a copy, shared by the levels below it.

#include "../check.h"
#include <stdlib.h>

enum { ROWS = 12, N = 80 };

struct pair {
  int low, high;
};

static void for_each_lane(void) {
  int scalar = -1, array[3] = {-1}, out[N];
  struct pair pair = {-1, -1};
#pragma acc parallel loop gang vector private(scalar, array, pair) copyout(out)
  for (int i = 0; i < N; i++) {
    scalar = i;
    for (int k = 0; k < 3; k++)
      array[k] = scalar + k;
    pair.low = array[0];
    pair.high = array[2];
    out[i] = pair.low + pair.high;
  }
  CHECK_EACH(N, out[i] == 2 * i + 2);
  CHECK(scalar == -1 && array[0] == -1 && pair.low == -1);
}

static void for_each_worker(void) {
  int line[N], out[ROWS][N];
#pragma acc parallel loop gang worker num_workers(4) private(line) copyout(out)
  for (int row = 0; row < ROWS; row++) {
#pragma acc loop vector
    for (int i = 0; i < N; i++)
      line[i] = row * N + i;
#pragma acc loop vector
    for (int i = 0; i < N; i++)
      out[row][i] = line[N - 1 - i];
  }
  CHECK_EACH(ROWS * N, out[i / N][N - 1 - i % N] == i);
}

static void for_each_gang(void) {
  int line[N], out[ROWS];
#pragma acc parallel num_gangs(5) private(line) copyout(out)
#pragma acc loop gang
  for (int row = 0; row < ROWS; row++) {
#pragma acc loop worker vector
    for (int i = 0; i < N; i++)
      line[i] = row + i;
    out[row] = line[0] + line[N - 1];
  }
  CHECK_EACH(ROWS, out[i] == 2 * i + N - 1);
}

static void a_section_sized_at_run_time(int n) {
  int *scratch = calloc(n + 2, sizeof *scratch), out[ROWS];
#pragma acc parallel loop gang private(scratch[2:n]) copyout(out)
  for (int row = 0; row < ROWS; row++) {
#pragma acc loop vector
    for (int i = 2; i < n + 2; i++)
      scratch[i] = row * i;
    out[row] = scratch[2] + scratch[n + 1];
  }
  CHECK_EACH(ROWS, out[i] == i * (n + 3));
  CHECK(scratch[2] == 0);
  free(scratch);
}

static void too_large_for_shared_memory(void) {
  enum { LARGE = 40000 };
  int out[ROWS];
#pragma acc parallel loop gang copyout(out)
  for (int row = 0; row < ROWS; row++) {
    int large[LARGE];
#pragma acc loop vector
    for (int i = 0; i < LARGE; i++)
      large[i] = row + i;
    out[row] = large[row] + large[LARGE - 1];
  }
  CHECK_EACH(ROWS, out[i] == 3 * i + LARGE - 1);
}

static void a_variable_length_array_of_a_gang(int length) {
  int row[length], out[4];
#pragma acc parallel loop gang private(row) copyout(out)
  for (int i = 0; i < 4; i++) {
#pragma acc loop vector
    for (int k = 0; k < length; k++)
      row[k] = k;
    row[i] += 100;
    out[i] = row[i] + row[length - 1];
  }
  CHECK_EACH(4, out[i] == i + 100 + length - 1);
}

// The atomic works on the loop's own copy, so the variable outside stays firstprivate.
static void an_atomic_on_a_private_copy(void) {
  int value = 7, seen[4];
#pragma acc parallel copyout(seen)
  {
    value++;
#pragma acc loop gang private(value)
    for (int i = 0; i < 4; i++) {
#pragma acc atomic write
      value = i;
      seen[i] = value;
    }
  }
  CHECK(value == 7 && seen[3] == 3);
}

// With a warning, a counter in no clause is taken as `copy`.
static void a_counter_in_no_clause(void) {
  int count = 0;
#pragma acc parallel loop
  for (int i = 0; i < 1000; i++) {
#pragma acc atomic
    count++;
  }
  CHECK(count == 1000);
}

static void an_array_with_designators(void) {
  int out[ROWS][N];
#pragma acc parallel loop gang copyout(out)
  for (int row = 0; row < ROWS; row++) {
    int sized[N] = {[3] = row, [1] = 5};
    int unsized[] = {[N - 1] = 0, [0] = 100};
#pragma acc loop vector
    for (int i = 0; i < N; i++)
      unsized[i] += sized[i] += i;
#pragma acc loop vector
    for (int i = 0; i < N; i++)
      out[row][N - 1 - i] = unsized[N - 1 - i];
  }
  CHECK_EACH(ROWS, out[i][0] == 100 && out[i][1] == 6 && out[i][2] == 2 && out[i][3] == 3 + i);
}

int main(void) {
  for_each_lane();
  for_each_worker();
  for_each_gang();
  a_section_sized_at_run_time(10);
  a_section_sized_at_run_time(30000);
  too_large_for_shared_memory();
  a_variable_length_array_of_a_gang(50);
  an_atomic_on_a_private_copy();
  a_counter_in_no_clause();
  an_array_with_designators();
  return verdict();
}
