// A small local array that each iteration fills before it reads it needs no private clause.
// env: ACC2CUDA_SHUFFLE=3
// env: ACC2CUDA_CHECK_IGNORE=conflict

#include "../check.h"

enum { N = 100, M = 6 };
static int in[N][M], out[N];

static int sum_of_row(int i, int count) {
  int sum = 0;
  for (int k = 0; k < count; k++)
    sum += in[i][k];
  return sum;
}

// The threads wait for each other between filling and reading, so sharing it would show.
static void between_levels(int count) {
  int row[M];
#pragma acc parallel loop gang num_workers(4)
  for (int half = 0; half < 2; half++) {
#pragma acc loop worker
    for (int i = half * N / 2; i < (half + 1) * N / 2; i++) {
      int sum = 0;
#pragma acc loop vector
      for (int k = 0; k < count; k++)
        row[k] = in[i][k];
#pragma acc loop vector reduction(+:sum)
      for (int k = count - 1; k >= 0; k--)
        sum += row[k];
      out[i] = sum;
    }
  }
  CHECK_EACH(N, out[i] == sum_of_row(i, count));
}

static void element_by_element(void) {
  int pair[2], table[2][M];
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    out[i] = 0;
    if (i % 2 == 0) {
      pair[0] = in[i][0];
      pair[1] = in[i][1];
      for (int r = 0; r < 2; r++)
        for (int k = 0; k < M; k++)
          table[r][k] = pair[r] * k;
      out[i] = table[0][2] + table[1][3];
    }
  }
  CHECK_EACH(N, out[i] == (i % 2 == 0 ? 2 * in[i][0] + 3 * in[i][1] : 0));
}

static void values_that_are_needed(void) {
  int before[2] = {0, 7}, after[2], sometimes[1] = {0};
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    before[0] = i;
    out[i] = before[0] + before[1];
  }
  CHECK_EACH(N, out[i] == i + 7);
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    after[0] = i;
    out[i] = after[0];
  }
  CHECK(after[0] == N - 1);
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    if (i % 10 == 0)
      sometimes[0] = i;
    out[i] = sometimes[0];
  }
  CHECK_EACH(N, out[i] == i / 10 * 10);
}

int main(void) {
  for (int row = 0; row < N; row++)
    FILL(in[row], M, row + i * i);
  between_levels(5);
  element_by_element();
  values_that_are_needed();
  return verdict();
}
