// -acc-check names the line that follows a pointer to absent data, before the kernel faults there.
//
// RUN: %cc -acc=emulate -acc-check -O2 %s -o %t
// RUN: not %t 2>&1 | FileCheck %s

struct Grid {
  int size;
  double *cells;
};

static void clear(struct Grid *grid) {
#pragma acc parallel loop copyin(grid[0:1])
  for (int i = 0; i < grid->size; ++i)
    grid->cells[i] = 0;
  // CHECK: host-pointer.c:[[@LINE-1]]: error: a kernel followed a host pointer, 'grid->cells', that is held in 'grid[0:1]'
  // CHECK: copy(grid->cells[0:n])
  // CHECK: it may have followed 'grid->cells', whose data is not present
}

int main(void) {
  double cells[100];
  clear(&(struct Grid){100, cells});
  return 0;
}
