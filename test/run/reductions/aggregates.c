// Reductions on arrays, sections, single elements and structs.

#include "../check.h"
#include <stdlib.h>

enum { N = 1200 };

static void an_array(void) {
  int counts[6] = {0, 1, 2, 3, 4, 5};
#pragma acc parallel loop reduction(+:counts)
  for (int i = 0; i < N; i++)
    counts[i % 6]++;
  CHECK_EACH(6, counts[i] == i + N / 6);
}

static void a_section(int bins) {
  int *highest = calloc(bins + 2, sizeof *highest);
#pragma acc parallel loop reduction(max:highest[1:bins])
  for (int i = 0; i < N; i++)
    if (i > highest[1 + i % bins])
      highest[1 + i % bins] = i;
  CHECK_EACH(bins, highest[1 + i] == N - bins + i);
  CHECK(highest[0] == 0 && highest[bins + 1] == 0);
  free(highest);
}

static void an_element(int which) {
  long sums[3] = {1, 2, 3};
#pragma acc parallel loop reduction(+:sums[which])
  for (int i = 0; i < N; i++)
    sums[which] += 2;
  CHECK(sums[0] == 1 && sums[1] == 2 + 2 * N && sums[2] == 3);
}

static void a_struct(void) {
  struct moments {
    int count;
    double total;
  } moments = {1, 0.5};
#pragma acc parallel loop reduction(+:moments)
  for (int i = 0; i < N; i++) {
    moments.count++;
    moments.total += i;
  }
  CHECK(moments.count == N + 1 && moments.total == 0.5 + N * (N - 1) / 2);
}

static void an_array_over_lanes(void) {
  int out[10];
#pragma acc parallel loop gang copyout(out)
  for (int row = 0; row < 10; row++) {
    int halves[2] = {row, 0};
#pragma acc loop vector reduction(+:halves)
    for (int i = 0; i < 100; i++)
      halves[i % 2] += i;
    out[row] = halves[1] - halves[0];
  }
  CHECK_EACH(10, out[i] == 50 - i);
}

// The first lane alone runs a statement that also changes memory.
static void variable_length_between_levels(int n) {
  int sums[n], marks[8];
  FILL(sums, n, 0);
#pragma acc parallel loop gang reduction(+:sums) copyout(marks)
  for (int g = 0; g < 8; g++) {
    sums[0] += 1, marks[g] = g;
#pragma acc loop vector reduction(+:sums)
    for (int i = 0; i < 40; i++)
      sums[1] += 1;
  }
  CHECK(sums[0] == 8 && sums[1] == 8 * 40);
}

int main(void) {
  an_array();
  a_section(4);
  a_section(300);
  an_element(1);
  a_struct();
  an_array_over_lanes();
  variable_length_between_levels(2);
  return verdict();
}
