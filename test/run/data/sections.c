// Sections map just their elements, and keep the indices of the whole array.

#include "../check.h"
#include <openacc.h>
#include <stdlib.h>

enum { N = 100 };

static void from_the_middle(int start, int length) {
  int *a = calloc(N, sizeof *a);
#pragma acc data copy(a[start:length])
  {
    CHECK(!acc_is_present(a, sizeof *a) && !acc_is_present(a + start + length, sizeof *a));
#pragma acc parallel loop
    for (int i = start; i < start + length; i++)
      a[i] = i;
  }
  CHECK_EACH(N, a[i] == (i >= start && i < start + length ? i : 0));
  free(a);
}

static void bounds_left_out(void) {
  int head[N] = {0}, tail[N] = {0};
#pragma acc parallel loop copyout(head[:10], tail[90:])
  for (int i = 0; i < 10; i++)
    head[i] = tail[90 + i] = 1;
  CHECK_EACH(N, head[i] == (i < 10) && tail[i] == (i >= 90));
}

static void whole_rows(void) {
  int grid[10][8] = {{0}};
#pragma acc parallel loop collapse(2) copyout(grid[2:3][0:8])
  for (int y = 2; y < 5; y++)
    for (int x = 0; x < 8; x++)
      grid[y][x] = y * 8 + x;
  CHECK_EACH(80, grid[i / 8][i % 8] == (i >= 16 && i < 40 ? i : 0));
}

static void an_inner_region_uses_the_part_that_is_present(void) {
  int a[N] = {0};
#pragma acc data copy(a[20:30])
  {
#pragma acc parallel loop
    for (int i = 20; i < 50; i++)
      a[i] += 1;
#pragma acc parallel loop copy(a[25:5])
    for (int i = 25; i < 30; i++)
      a[i] += 1;
  }
  CHECK_EACH(N, a[i] == (i >= 20 && i < 50) + (i >= 25 && i < 30));
}

static void null_and_empty(int none) {
  int *null = NULL, a[N] = {0}, is_null = 0;
#pragma acc enter data copyin(null[0:none])
#pragma acc serial copy(null[0:none], a[5:none], is_null)
  is_null = null == NULL;
#pragma acc update self(null[0:none])
#pragma acc exit data copyout(null[0:none])
  CHECK(is_null);
}

static void the_exit_undoes_the_entry(void) {
  int first[N] = {0}, second[N] = {0}, *p = first, n = N;
#pragma acc data copy(p[0:n])
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      p[i] = 1;
    p = second;
    n = 1;
  }
  CHECK_EACH(N, first[i] == 1 && second[i] == 0);
  CHECK(n == 1 && !acc_is_present(first, sizeof first));
}

static void a_bare_pointer_means_its_target(void) {
  int a[N] = {0}, *p = a;
#pragma acc enter data copyin(p[0:N])
#pragma acc parallel loop present(p)
  for (int i = 0; i < N; i++)
    p[i] = i;
#pragma acc update self(p[0:N])
#pragma acc exit data delete(p)
  CHECK(a[N - 1] == N - 1 && !acc_is_present(a, sizeof a));
}

int main(void) {
  from_the_middle(30, 40);
  bounds_left_out();
  whole_rows();
  an_inner_region_uses_the_part_that_is_present();
  null_and_empty(0);
  the_exit_undoes_the_entry();
  a_bare_pointer_means_its_target();
  return verdict();
}
