// gang, worker and vector in every combination and nesting run each iteration once.

#include "../check.h"

enum { X = 5, Y = 7, Z = 70, CELLS = X * Y * Z };

static int visits[CELLS];

static int all_visited_once(void) {
  int right = 1;
  for (int i = 0; i < CELLS; i++) {
    right &= visits[i] == 1;
    visits[i] = 0;
  }
  return right;
}

static void on_one_loop(void) {
#pragma acc parallel loop gang
  for (int i = 0; i < CELLS; i++)
    visits[i]++;
  CHECK(all_visited_once());
#pragma acc parallel loop worker num_gangs(1)
  for (int i = 0; i < CELLS; i++)
    visits[i]++;
  CHECK(all_visited_once());
#pragma acc parallel loop vector num_gangs(1)
  for (int i = 0; i < CELLS; i++)
    visits[i]++;
  CHECK(all_visited_once());
#pragma acc parallel loop gang worker num_workers(3) vector_length(32)
  for (int i = 0; i < CELLS; i++)
    visits[i]++;
  CHECK(all_visited_once());
#pragma acc parallel loop gang vector num_workers(3)
  for (int i = 0; i < CELLS; i++)
    visits[i]++;
  CHECK(all_visited_once());
#pragma acc parallel loop gang worker vector independent
  for (int i = 0; i < CELLS; i++)
    visits[i]++;
  CHECK(all_visited_once());
}

static void on_two_loops(void) {
#pragma acc parallel loop gang worker
  for (int row = 0; row < X * Y; row++)
#pragma acc loop vector
    for (int z = 0; z < Z; z++)
      visits[row * Z + z]++;
  CHECK(all_visited_once());
#pragma acc parallel loop gang
  for (int row = 0; row < X * Y; row++)
#pragma acc loop worker vector
    for (int z = 0; z < Z; z++)
      visits[row * Z + z]++;
  CHECK(all_visited_once());
#pragma acc parallel loop gang vector_length(64)
  for (int row = 0; row < X * Y; row++)
#pragma acc loop worker
    for (int z = 0; z < Z; z++)
      visits[row * Z + z]++;
  CHECK(all_visited_once());
}

static void with_sizes(int gangs, int workers, int lanes) {
#pragma acc parallel num_gangs(gangs) num_workers(workers) vector_length(lanes)
#pragma acc loop gang
  for (int x = 0; x < X; x++)
#pragma acc loop worker
    for (int y = 0; y < Y; y++)
#pragma acc loop vector
      for (int z = 0; z < Z; z++)
        visits[(x * Y + y) * Z + z]++;
  CHECK(all_visited_once());
}

static void with_seq_between(void) {
#pragma acc parallel loop
  for (int x = 0; x < X; x++)
#pragma acc loop seq
    for (int y = 0; y < Y; y++)
#pragma acc loop
      for (int z = 0; z < Z; z++)
        visits[(x * Y + y) * Z + z]++;
  CHECK(all_visited_once());
}

int main(void) {
  on_one_loop();
  on_two_loops();
  with_sizes(1, 1, 1);
  with_sizes(2, 3, 32);
  with_sizes(9, 2, 50);
  // More than a block can hold.
  with_sizes(3, 100, 5000);
  with_seq_between();
  return verdict();
}
