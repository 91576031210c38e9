// cache changes no result: at the edges, in two dimensions, and on data that the loop writes.

#include "../check.h"

enum { N = 333, SIDE = 37 };

static void a_window_in_one_dimension(void) {
  int in[N], out[N] = {0};
  FILL(in, N, i * i);
#pragma acc parallel loop gang vector copyin(in) copy(out)
  for (int i = 2; i < N - 2; i++) {
#pragma acc cache(readonly: in[i-2:5])
    out[i] = in[i - 2] + in[i + 2] - 2 * in[i];
  }
  CHECK_EACH(N, out[i] == (i >= 2 && i < N - 2 ? 8 : 0));
}

static void a_window_in_two(void) {
  int in[SIDE][SIDE], out[SIDE][SIDE] = {{0}};
  FILL(&in[0][0], SIDE * SIDE, i);
#pragma acc parallel loop tile(16, 8) copyin(in) copy(out)
  for (int y = 1; y < SIDE - 1; y++) {
    for (int x = 1; x < SIDE - 1; x++) {
#pragma acc cache(in[y-1:3][x-1:3])
      out[y][x] = in[y - 1][x - 1] + in[y + 1][x + 1];
    }
  }
  CHECK_EACH(SIDE - 2,
             out[i + 1][1] == 2 * in[i + 1][1] && out[SIDE - 2][i + 1] == 2 * in[SIDE - 2][i + 1]);
}

static void a_row_that_a_gang_shares(void) {
  int in[SIDE][SIDE], out[SIDE][SIDE];
  FILL(&in[0][0], SIDE * SIDE, i);
#pragma acc parallel loop gang copyin(in) copyout(out)
  for (int y = 0; y < SIDE; y++) {
#pragma acc cache(in[y][0:SIDE])
#pragma acc loop vector
    for (int x = 0; x < SIDE; x++)
      out[y][x] = in[y][SIDE - 1 - x];
  }
  CHECK_EACH(SIDE * SIDE, out[i / SIDE][i % SIDE] == in[i / SIDE][SIDE - 1 - i % SIDE]);
}

static void writes_reach_memory(void) {
  int a[N];
  FILL(a, N, i);
#pragma acc parallel loop copy(a)
  for (int i = 0; i < N; i++) {
#pragma acc cache(a[i])
    a[i] *= 2;
  }
  CHECK_EACH(N, a[i] == 2 * i);
}

int main(void) {
  a_window_in_one_dimension();
  a_window_in_two();
  a_row_that_a_gang_shares();
  writes_reach_memory();
  return verdict();
}
