// Loops whose iterations depend on each other keep their order, however the dependence is hidden.

#include "../check.h"

enum { N = 600, SIDE = 40 };

static void forwards_and_backwards(void) {
  int a[N] = {0}, b[N];
  FILL(b, N, i);
#pragma acc kernels
  {
    for (int i = 1; i < N; i++)
      a[i] = a[i - 1] + 1;
    for (int i = 0; i < N - 1; i++)
      b[i] = b[i + 1];
  }
  CHECK_EACH(N - 1, a[i] == i && b[i] == i + 1);
}

static void in_one_loop_of_a_nest(void) {
  int down[SIDE][SIDE] = {{0}}, across[SIDE][SIDE] = {{0}};
#pragma acc kernels
  {
    for (int y = 1; y < SIDE; y++)
      for (int x = 0; x < SIDE; x++)
        down[y][x] = down[y - 1][x] + x;
    for (int y = 0; y < SIDE; y++)
      for (int x = 1; x < SIDE; x++)
        across[y][x] = across[y][x - 1] + y;
  }
  CHECK_EACH(SIDE * SIDE, down[i / SIDE][i % SIDE] == i / SIDE * (i % SIDE));
  CHECK_EACH(SIDE * SIDE, across[i / SIDE][i % SIDE] == i / SIDE * (i % SIDE));
}

static void along_a_diagonal(void) {
  int a[SIDE][SIDE] = {{0}};
#pragma acc kernels
  for (int x = 1; x < SIDE; x++)
    for (int y = 0; y < SIDE - 1; y++)
      a[y][x] = a[y + 1][x - 1] + 1;
  CHECK_EACH(SIDE, a[0][i] == i);
}

static void through_an_index_array(void) {
  int where[N], last[3] = {0};
  FILL(where, N, i % 3);
#pragma acc kernels
  for (int i = 0; i < N; i++)
    last[where[i]] = i;
  CHECK_EACH(3, last[i] == N - 3 + i);
}

static void through_a_scalar(void) {
  int prefix[N], kept[N], running = 0, count = 0;
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    running += i;
    prefix[i] = running;
    if (i % 3 == 0)
      kept[count++] = i;
  }
  CHECK_EACH(N, prefix[i] == i * (i + 1) / 2);
  CHECK(count == N / 3);
  CHECK_EACH(N / 3, kept[i] == 3 * i);
}

static void an_early_exit(void) {
  int a[N] = {0};
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    if (i == 100)
      break;
    a[i] = 1;
  }
  CHECK_EACH(N, a[i] == (i < 100));
}

static void outside_kernels(void) {
  int a[N] = {0}, grid[SIDE][SIDE] = {{0}};
#pragma acc parallel loop auto copy(a)
  for (int i = 1; i < N; i++)
    a[i] = a[i - 1] + 1;
#pragma acc parallel copy(a)
  for (int i = 0; i < N; i++)
    a[i] *= 2;
  CHECK_EACH(N, a[i] == 2 * i);
#pragma acc parallel loop copy(grid)
  for (int y = 0; y < SIDE; y++)
    for (int x = 1; x < SIDE; x++)
      grid[y][x] = grid[y][x - 1] + y;
  CHECK_EACH(SIDE, grid[i][SIDE - 1] == i * (SIDE - 1));
}

int main(void) {
  forwards_and_backwards();
  in_one_loop_of_a_nest();
  along_a_diagonal();
  through_an_index_array();
  through_a_scalar();
  an_early_exit();
  outside_kernels();
  return verdict();
}
