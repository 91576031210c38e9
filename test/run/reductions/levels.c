// Reductions at each level, across levels, and on the region itself.

#include "../check.h"

enum { X = 6, Y = 7, Z = 90, ROW_SUM = Z * (Z - 1) / 2 };

static void over_lanes(int lanes) {
  int sums[X * Y];
#pragma acc parallel loop gang worker num_workers(4) vector_length(lanes) copyout(sums)
  for (int row = 0; row < X * Y; row++) {
    int sum = row;
#pragma acc loop vector reduction(+:sum)
    for (int z = 0; z < Z; z++)
      sum += z;
    sums[row] = sum;
  }
  CHECK_EACH(X * Y, sums[i] == i + ROW_SUM);
}

static void over_workers(void) {
  int sums[X], sum;
#pragma acc parallel loop gang num_workers(3) vector_length(32) private(sum) copyout(sums)
  for (int x = 0; x < X; x++) {
    sum = x;
#pragma acc loop worker reduction(+:sum)
    for (int z = 0; z < Z; z++)
      sum += z;
    sums[x] = sum;
  }
  CHECK_EACH(X, sums[i] == i + ROW_SUM);
}

static void across_all_levels(void) {
  long sum = 5;
#pragma acc parallel loop gang num_gangs(4) num_workers(3) reduction(+:sum)
  for (int x = 0; x < X; x++) {
    sum += 1000000;
#pragma acc loop worker reduction(+:sum)
    for (int y = 0; y < Y; y++) {
      sum += 1000;
#pragma acc loop vector reduction(+:sum)
      for (int z = 0; z < Z; z++)
        sum += 1;
    }
  }
  CHECK(sum == 5 + X * (1000000 + Y * (1000 + Z)));
}

static void on_the_region(void) {
  int sum = 5;
#pragma acc parallel num_gangs(3) vector_length(64) reduction(+:sum)
  {
    sum += 10000;
#pragma acc loop gang vector reduction(+:sum)
    for (int z = 0; z < Z; z++)
      sum += z;
  }
  CHECK(sum == 5 + 30000 + ROW_SUM);
}

static void on_a_loop_inside_the_region(void) {
  int sum = 5;
#pragma acc parallel copy(sum)
#pragma acc loop reduction(+:sum)
  for (int z = 0; z < Z; z++)
    sum += z;
  CHECK(sum == 5 + ROW_SUM);
}

static void the_next_loop_uses_the_result(void) {
  int rest[X][Z];
#pragma acc parallel loop gang copyout(rest)
  for (int x = 0; x < X; x++) {
    int highest = 0;
#pragma acc loop worker vector reduction(max:highest)
    for (int z = 0; z < Z; z++)
      highest = x * z > highest ? x * z : highest;
#pragma acc loop vector
    for (int z = 0; z < Z; z++)
      rest[x][z] = highest - z;
  }
  CHECK_EACH(X * Z, rest[i / Z][i % Z] == i / Z * (Z - 1) - i % Z);
}

int main(void) {
  over_lanes(1);
  over_lanes(8);
  over_lanes(32);
  over_lanes(96);
  over_workers();
  across_all_levels();
  on_the_region();
  on_a_loop_inside_the_region();
  the_next_loop_uses_the_result();
  return verdict();
}
