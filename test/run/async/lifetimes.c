// Queued work takes its values when it is queued, and keeps its memory until it has run.

#include "../check.h"

enum { QUEUES = 100, N = 256 };

static int rows[QUEUES][N];

static void many_queues_each_with_its_values(void) {
  for (int row = 0; row < QUEUES; row++) {
#pragma acc parallel loop copyout(rows[row:1][0:N]) async(1000 * row)
    for (int i = 0; i < N; i++)
      rows[row][i] = row * N + i;
  }
#pragma acc wait
  CHECK_EACH(QUEUES * N, rows[i / N][i % N] == i);
}

static void a_firstprivate_array_is_taken_at_once(void) {
  int weights[4] = {1, 2, 3, 4}, out[N];
#pragma acc parallel loop firstprivate(weights) copyout(out) async(1)
  for (int i = 0; i < N; i++)
    out[i] = weights[i % 4];
  FILL(weights, 4, 0);
#pragma acc wait(1)
  CHECK_EACH(N, out[i] == i % 4 + 1);
}

static void freed_memory_is_not_handed_out_early(void) {
  int input[N], result[N], other[N];
  FILL(input, N, i);
#pragma acc enter data copyin(input) create(result)
#pragma acc parallel loop present(input, result) async(1)
  for (int i = 0; i < N; i++)
    result[i] = input[i];
#pragma acc exit data delete(input) async(1)
#pragma acc parallel loop copyout(other) async(2)
  for (int i = 0; i < N; i++)
    other[i] = -1;
#pragma acc wait(2)
#pragma acc exit data copyout(result) wait(1)
  CHECK_EACH(N, result[i] == i && other[i] == -1);
}

int main(void) {
  many_queues_each_with_its_values();
  a_firstprivate_array_is_taken_at_once();
  freed_memory_is_not_handed_out_early();
  return verdict();
}
