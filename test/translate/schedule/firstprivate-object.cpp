// A gang's threads share a loop unless it changes the gang's copy of an object.
// RUN: %acc2cuda -Minfo=accel %s -o %t.cu 2>&1 | FileCheck %s

struct Grid {
  double *cells;
  int last;
};

void loops(Grid grid, int n) {
#pragma acc parallel loop firstprivate(grid)
  // CHECK: [[@LINE+1]]:3: remark: loop over 'i': gang, vector
  for (int i = 0; i < n; i++)
    grid.cells[i] = i;

#pragma acc parallel loop gang firstprivate(grid)
  // CHECK: [[@LINE+1]]:3: remark: loop over 'i': gang (blockIdx.x)
  for (int i = 0; i < n; i++) {
    grid.cells[i] = grid.last;
    grid.last = i;
  }
}
