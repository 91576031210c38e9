// What happens to scalars, arrays, structs, globals and pointers that no clause names.

#include "../check.h"
#include <stdlib.h>

enum { N = 300 };

static int global_scalar = 7;
static int global_array[N];
static const int table[4] = {2, 3, 5, 7};

static void scalars_are_firstprivate(void) {
  int step = 3, seen[1];
#pragma acc parallel num_gangs(1)
  seen[0] = ++step;
  CHECK(seen[0] == 4 && step == 3);
#pragma acc serial
  seen[0] = step += 10;
  CHECK(seen[0] == 13 && step == 3);
}

static void arrays_and_structs_are_copied(void) {
  int grid[N][2];
  struct {
    int offset;
    int values[N];
  } record = {.offset = 5};
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    grid[i][1] = i;
    record.values[i] = i + record.offset;
  }
  CHECK_EACH(N, grid[i][1] == i && record.values[i] == i + 5);
}

static void globals_have_their_present_values(void) {
  global_scalar = 9;
  FILL(global_array, N, i);
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    global_array[i] += global_scalar * table[i % 4];
  CHECK_EACH(N, global_array[i] == i + 9 * table[i % 4]);
}

static void a_scalar_in_an_enclosing_clause_is_shared(void) {
  int total = 1;
#pragma acc data copy(total)
  {
#pragma acc serial
    total += 10;
#pragma acc serial
    total *= 2;
  }
  CHECK(total == 22);
}

static void number(int *pointer, int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    pointer[i] = i + 1;
}

static void pointers_are_looked_up(void) {
  int *heap = calloc(N, sizeof *heap);
#pragma acc data copy(heap[0:N])
  number(heap + 100, 50);
  CHECK_EACH(N, heap[i] == (i >= 100 && i < 150 ? i - 99 : 0));
  free(heap);
}

int main(void) {
  scalars_are_firstprivate();
  arrays_and_structs_are_copied();
  globals_have_their_present_values();
  a_scalar_in_an_enclosing_clause_is_shared();
  pointers_are_looked_up();
  return verdict();
}
