// Code outside a gang loop runs in every gang; gangs have dimensions and static schedules.

#include "../check.h"

enum { N = 60 };

static void redundant_mode(int gangs) {
  int runs = 0, lanes = 0;
#pragma acc parallel num_gangs(gangs) num_workers(2) vector_length(32) copy(runs, lanes)
  {
#pragma acc atomic
    runs++;
#pragma acc loop seq
    for (int i = 0; i < 3; i++) {
#pragma acc atomic
      lanes++;
    }
  }
  CHECK(runs == gangs && lanes == 3 * gangs);
}

static void three_dimensions(void) {
  int visits[4][5][6] = {{{0}}}, gangs = 0;
#pragma acc parallel num_gangs(2, 3, 4) copy(visits, gangs)
  {
#pragma acc atomic
    gangs++;
#pragma acc loop gang(dim:3)
    for (int z = 0; z < 4; z++)
#pragma acc loop gang(dim:2)
      for (int y = 0; y < 5; y++)
#pragma acc loop gang(dim:1)
        for (int x = 0; x < 6; x++)
          visits[z][y][x]++;
  }
  CHECK(gangs == 24);
  CHECK_EACH(120, visits[i / 30][i / 6 % 5][i % 6] == 1);
}

static void an_unused_dimension_is_redundant(void) {
  int visits[N] = {0};
#pragma acc parallel loop gang(dim:1) num_gangs(4, 3) copy(visits)
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    visits[i]++;
  }
  CHECK_EACH(N, visits[i] == 3);
}

static void chunks_go_round_the_gangs(int chunk) {
  int owner[N], next_ticket = 0;
#pragma acc parallel num_gangs(4) copyout(owner) copy(next_ticket)
  {
    int ticket;
#pragma acc atomic capture
    ticket = next_ticket++;
#pragma acc loop gang(static:chunk)
    for (int i = 0; i < N; i++)
      owner[i] = ticket;
  }
  CHECK_EACH(N, owner[i] == owner[i / chunk % 4 * chunk]);
  CHECK(owner[0] + owner[chunk] + owner[2 * chunk] + owner[3 * chunk] == 0 + 1 + 2 + 3);
}

static void static_loops_share_a_schedule(void) {
  int a[N], b[N];
#pragma acc parallel num_gangs(7) copyout(a, b)
  {
#pragma acc loop gang(static:*)
    for (int i = 0; i < N; i++)
      a[i] = i;
#pragma acc loop gang(static:*)
    for (int i = 0; i < N; i++)
      b[i] = a[i] + 1;
  }
  CHECK_EACH(N, b[i] == i + 1);
}

// Longer loops would read what other iterations write, but these are as independent as they say.
static void loops_that_only_seem_dependent(int count) {
  int values[40];
  FILL(values, 40, i);
#pragma acc parallel loop num_gangs(3) copy(values)
  for (int i = 0; i < count; i++)
    values[i] += values[i + 20];
  CHECK_EACH(count, values[i] == 2 * i + 20);

  int scratch[1], out[40];
#pragma acc parallel private(scratch) copy(values) copyout(out)
  {
#pragma acc loop
    for (int i = 0; i < count; i++)
      values[i] -= values[i + 20];
#pragma acc loop gang
    for (int i = 0; i < 40; i++) {
      scratch[0] = i;
      out[i] = scratch[0];
    }
  }
  CHECK_EACH(count, values[i] == i && out[i] == i);

  // These accesses are too near for a check at launch, so one gang runs the region.
#pragma acc parallel private(scratch) copy(values) copyout(out)
  {
#pragma acc loop
    for (int i = 0; i < count / 10; i++)
      values[i] += values[i + 2];
#pragma acc loop gang
    for (int i = 0; i < 40; i++) {
      scratch[0] = -i;
      out[i] = scratch[0];
    }
  }
  CHECK(values[0] == 2 && values[1] == 4 && out[39] == -39);
}

static void a_plain_loop_leaves_the_gangs_to_the_loop_within(void) {
  int grid[4][50] = {{0}};
#pragma acc parallel num_gangs(3) num_workers(2) copy(grid)
  for (int row = 0; row < 4; row++) {
#pragma acc loop vector
    for (int i = 0; i < 50; i++)
      grid[row][i]++;
  }
  CHECK_EACH(4 * 50, grid[i / 50][i % 50] == 1);
}

int main(void) {
  redundant_mode(1);
  redundant_mode(13);
  three_dimensions();
  an_unused_dimension_is_redundant();
  chunks_go_round_the_gangs(3);
  static_loops_share_a_schedule();
  loops_that_only_seem_dependent(20);
  a_plain_loop_leaves_the_gangs_to_the_loop_within();
  return verdict();
}
