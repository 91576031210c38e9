// Loop directives in kernels: sizes on the levels, levels repeated for a 2-D grid, independent.

#include "../check.h"

enum { Y = 21, X = 50, N = Y * X };

static void sizes(int gangs) {
  int a[N] = {0};
#pragma acc kernels loop gang(num:gangs) worker(2) vector(length:64) copy(a)
  for (int i = 0; i < N; i++)
    a[i] += i;
#pragma acc kernels num_gangs(gangs) num_workers(2) vector_length(32) copy(a)
  for (int i = 0; i < N; i++)
    a[i] += 1;
  CHECK_EACH(N, a[i] == i + 1);
}

static void a_two_dimensional_grid(void) {
  int a[Y][X] = {{0}};
#pragma acc kernels loop gang(2) vector(4) copy(a)
  for (int y = 0; y < Y; y++)
#pragma acc loop gang(3) vector(16)
    for (int x = 0; x < X; x++)
      a[y][x] += y * X + x;
  CHECK_EACH(N, a[i / X][i % X] == i);
}

static void the_users_word_and_privates(void) {
  int where[N], a[N], pair[2];
  FILL(where, N, N - 1 - i);
#pragma acc kernels loop independent private(pair) copyin(where) copyout(a)
  for (int i = 0; i < N; i++) {
    pair[i % 2] = i;
    a[where[i]] = pair[i % 2];
  }
  CHECK_EACH(N, a[i] == N - 1 - i);
}

static void seq_around_a_parallel_loop(void) {
  int a[Y][X] = {{0}};
#pragma acc kernels loop seq copy(a)
  for (int y = 1; y < Y; y++)
#pragma acc loop independent
    for (int x = 0; x < X; x++)
      a[y][x] = a[y - 1][X - 1 - x] + 1;
  CHECK_EACH(N, a[i / X][i % X] == i / X);
}

static void an_element_and_its_namesake(void) {
  int cells[3] = {0}, k = 1;
#pragma acc parallel loop reduction(+:cells[k]) copy(cells)
  for (int i = 0; i < 100; i++) {
    cells[k] += 2;
    if (i == 3) {
      int k = 2;
      cells[k] = 9;
    }
  }
  CHECK(cells[1] == 200 && cells[2] == 9);
}

int main(void) {
  sizes(3);
  a_two_dimensional_grid();
  the_users_word_and_privates();
  seq_around_a_parallel_loop();
  an_element_and_its_namesake();
  return verdict();
}
