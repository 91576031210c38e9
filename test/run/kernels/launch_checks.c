// One loop is right both when its pointers or rows overlap and when they do not.

#include "../check.h"

enum { N = 600 };

static void add_one(int *to, const int *from, int n) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
}

static void pointers(void) {
  int a[N] = {0}, b[N];
  add_one(b, a, N);
  CHECK_EACH(N, b[i] == 1);
  add_one(b, b, N);
  CHECK_EACH(N, b[i] == 2);
#pragma acc data copy(a)
  add_one(a + 1, a, N - 1);
  CHECK_EACH(N, a[i] == i);
}

static void pointers_that_overlap_and_are_not_present(void) {
  int a[N] = {0};
  add_one(a + 1, a, N - 1);
  CHECK_EACH(N, a[i] == i);
}

static void append_rows(int *a, int height, int width, int pitch) {
#pragma acc kernels copy(a[0:N])
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      a[y * pitch + x] = 3 * a[y * pitch + x] + y;
}

static void rows(int pitch) {
  int a[N] = {0}, expected[N] = {0};
  for (int y = 0; y < 10; y++)
    for (int x = 0; x < 40; x++)
      expected[y * pitch + x] = 3 * expected[y * pitch + x] + y;
  append_rows(a, 10, 40, pitch);
  CHECK_EACH(N, a[i] == expected[i]);
}

// The directive is right only if n is at most 100.
static void a_marked_loop_that_may_be_short(int n) {
  int a[N] = {0};
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i + 100] = a[i] + 1;
  CHECK_EACH(N, a[i] == (i < n + 100 ? i / 100 : 0));
}

static void an_offset_that_wraps(unsigned offset) {
  int a[N];
  FILL(a, N, 1);
#pragma acc kernels
  for (unsigned i = 1; i < N; i++)
    a[i] += a[i + offset];
  CHECK_EACH(N, a[i] == i + 1);
}

int main(void) {
  an_offset_that_wraps(-1U);
  pointers();
  pointers_that_overlap_and_are_not_present();
  rows(50);
  rows(40);
  rows(39);
  rows(0);
  a_marked_loop_that_may_be_short(100);
#ifndef ACC2CUDA_CHECK_H // The checker runs the loop as marked, to report the mistake.
  a_marked_loop_that_may_be_short(101);
  a_marked_loop_that_may_be_short(N - 100);
#endif
  return verdict();
}
