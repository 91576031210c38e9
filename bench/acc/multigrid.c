// V-cycles for a loaded membrane: a recursion over ever smaller grids, and a test after each cycle.

#include "../time_loops.h"

typedef struct {
  int side;
  double *height, *load, *spare;
} level;

#define AROUND(u, at, side)                                                                        \
  ((u)[(at) - 1] + (u)[(at) + 1] + (u)[(at) - (side)] + (u)[(at) + (side)])

static void sweep(int side, const double *load, const double *from, double *to) {
#pragma acc parallel loop collapse(2) default(present)
  for (int y = 1; y < side - 1; y++)
    for (int x = 1; x < side - 1; x++) {
      const int at = y * side + x;
      to[at] = 0.2 * (from[at] + load[at] + AROUND(from, at, side));
    }
}

static void smooth(const level *grid) {
  sweep(grid->side, grid->load, grid->height, grid->spare);
  sweep(grid->side, grid->load, grid->spare, grid->height);
}

static void find_residual(int side, const double *load, const double *height, double *residual) {
#pragma acc parallel loop collapse(2) default(present)
  for (int y = 1; y < side - 1; y++)
    for (int x = 1; x < side - 1; x++) {
      const int at = y * side + x;
      residual[at] = load[at] - 4 * height[at] + AROUND(height, at, side);
    }
}

static void coarsen(int side, const double *fine, double *load, double *height) {
  const int wide = 2 * side - 1;
#pragma acc parallel loop collapse(2) default(present)
  for (int y = 1; y < side - 1; y++)
    for (int x = 1; x < side - 1; x++) {
      const int at = 2 * (y * wide + x);
      load[y * side + x] = 2 * fine[at] + 0.5 * AROUND(fine, at, wide);
      height[y * side + x] = 0;
    }
}

static void correct(int side, const double *coarse, double *height) {
  const int narrow = side / 2 + 1;
#pragma acc parallel loop collapse(2) default(present)
  for (int y = 1; y < side - 1; y++)
    for (int x = 1; x < side - 1; x++) {
      const int below = y / 2 * narrow, above = (y + 1) / 2 * narrow;
      height[y * side + x] += 0.25 * (coarse[below + x / 2] + coarse[below + (x + 1) / 2] +
                                      coarse[above + x / 2] + coarse[above + (x + 1) / 2]);
    }
}

static void v_cycle(const level *grids, int depth) {
  const level *grid = &grids[depth];
  smooth(grid);
  if (depth == 0)
    return;
  const level *coarse = grid - 1;
  find_residual(grid->side, grid->load, grid->height, grid->spare);
  coarsen(coarse->side, grid->spare, coarse->load, coarse->height);
  v_cycle(grids, depth - 1);
  correct(grid->side, coarse->height, grid->height);
  smooth(grid);
}

static double squared_residual(int side, const double *load, const double *height) {
  double sum = 0;
#pragma acc parallel loop collapse(2) reduction(+:sum) default(present)
  for (int y = 1; y < side - 1; y++)
    for (int x = 1; x < side - 1; x++) {
      const int at = y * side + x;
      const double residual = load[at] - 4 * height[at] + AROUND(height, at, side);
      sum += residual * residual;
    }
  return sum;
}

static void solve(const level *grids) {
  const level *top = &grids[GRID_LEVELS - 1];
  for (int cycle = 0; cycle < V_CYCLES; cycle++) {
    v_cycle(grids, GRID_LEVELS - 1);
    if (squared_residual(top->side, top->load, top->height) < SOLVER_TOLERANCE)
      break;
  }
}

int main(void) {
  level grids[GRID_LEVELS];
  for (int depth = 0; depth < GRID_LEVELS; depth++) {
    const int side = side_of_level(depth), cells = side * side;
    double *height = calloc(cells, sizeof(double)), *spare = calloc(cells, sizeof(double));
    double *load = clamped_load(side);
#pragma acc enter data copyin(height[0:cells], load[0:cells], spare[0:cells])
    grids[depth] = (level){side, height, load, spare};
  }
  stopwatch watch = {0};
  while (lap(&watch))
    solve(grids);
  double *height = grids[GRID_LEVELS - 1].height;
  const int cells = side_of_level(GRID_LEVELS - 1) * side_of_level(GRID_LEVELS - 1);
#pragma acc update self(height[0:cells])
  report(&watch, checksum_doubles(height, cells));
}
