// `p[n]` in a data clause is `p[0:n]` where the program shows that, and else the one element.

#include "../check.h"
#include <openacc.h>
#include <stdlib.h>

static void square(int *work, int i) { work[i] = i * i; }

static void only_a_routine_uses_it(int *work, int n) {
#pragma acc parallel loop copyout(work[n])
  for (int i = 0; i < n; i++)
    square(work, i);
}

struct grid {
  int count;
  int *cells;
};

static void make(struct grid *grid) {
  grid->cells = calloc(grid->count, sizeof(int));
#pragma acc enter data copyin(grid->cells[grid->count])
}

static void one_element(int *values, int k) {
#pragma acc serial copy(values[k])
  values[k] += 1;
  for (int i = 1; i < 3; i++) {
#pragma acc enter data copyin(values[i])
  }
  CHECK(acc_is_present(&values[2], sizeof(int)) && !acc_is_present(values, sizeof(int)));
}

static void in_blocks(int *image, int width, int height) {
#pragma acc data create(image[width * height])
  for (int y = 0; y < height; y++) {
#pragma acc parallel loop
    for (int x = 0; x < width; x++)
      image[y * width + x] = y;
#pragma acc update self(image[y * width:width])
  }
}

int main(void) {
  int n = 50;
  int *values = malloc(n * sizeof *values);
  only_a_routine_uses_it(values, n);
#pragma acc enter data copyin(values[n])
  CHECK(acc_is_present(values, n * sizeof *values));
#pragma acc exit data delete(values[n])
  one_element(values, 7);
  CHECK_EACH(n, values[i] == i * i + (i == 7));

  int image[50];
  in_blocks(image, 10, 5);
  CHECK_EACH(n, image[i] == i / 10);

  struct grid grid = {n, 0};
  make(&grid);
  CHECK(acc_is_present(grid.cells, n * sizeof(int)));
  return verdict();
}
