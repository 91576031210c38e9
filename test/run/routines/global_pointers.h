/* Routines see the global pointers that a kernels region changes, and constant tables of pointers.
 */
#include "../check.h"

enum { N = 100 };

static double first[N], second[N];
static double *now = first, *next = second;

static double at(int i) { return now[i]; }
static void put(int i, double value) { next[i] = value; }

static void swapped(void) {
  FILL(first, N, i);
#pragma acc data copy(first, second)
  for (int round = 0; round < 3; round++) {
#pragma acc kernels
    for (int step = 0; step < 3; step++) {
#pragma acc loop independent
      for (int i = 0; i < N; i++)
        put(i, at(N - 1 - i) + now[0] * 0 + 1);
      double *const before = now;
      now = next;
      next = before;
    }
  }
  CHECK(now == second && next == first);
  CHECK_EACH(N, second[i] == N - 1 - i + 9);
}

static void swap(void) {
  double *const before = now;
  now = next;
  next = before;
}

static void swapped_by_routine(void) {
  double seen = 0;
  first[1] = 5;
  second[1] = 6;
  now = first;
  next = second;
#pragma acc kernels copyin(first, second)
  {
    swap();
    seen = now[1];
  }
  CHECK(seen == 6 && now == second && next == first);
#pragma acc serial copyin(first, second)
  swap();
  CHECK(now == first && next == second);
}

static const char *const names[] = {"zero", "one", 0};
static double *const rows[] = {first, second};

static int letter(int i) { return names[i % 3] ? names[i % 3][1] : 0; }
static void mark(int i) { rows[i % 2][i] = -i; }

static void tables(void) {
  int letters[N];
#pragma acc parallel loop copy(first, second) copyout(letters)
  for (int i = 0; i < N; i++) {
    letters[i] = letter(i);
    mark(i);
  }
  CHECK_EACH(N, letters[i] == letter(i) && rows[i % 2][i] == -i);
}

int main(void) {
  swapped();
  swapped_by_routine();
  tables();
  return verdict();
}
