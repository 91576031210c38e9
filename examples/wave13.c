// A plane wave crosses a box: the wave equation with a 13-point stencil, of fourth order in space.
//
// The grids are flat arrays and the subscripts are computed, yet all three loops are found to be
// independent.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/// How many cells the wave moves in a step.
static const double speed = 0.2;

static double exact(int x, int y, int z, int step) {
  return sin(0.2 * ((2 * x + 2 * y + z) / 3.0 - speed * step));
}

/// Overwrites the grid of one step ago with that of one step ahead.
static void advance(int n, double *restrict other, const double *restrict u) {
  int row = n, plane = n * n;
  double factor = speed * speed / 12;
#pragma acc kernels present(other[0:n*n*n], u[0:n*n*n])
  for (int z = 2; z < n - 2; z++) {
    for (int y = 2; y < n - 2; y++) {
      for (int x = 2; x < n - 2; x++) {
        int at = (z * n + y) * n + x;
        double near =
            u[at - 1] + u[at + 1] + u[at - row] + u[at + row] + u[at - plane] + u[at + plane];
        double far = u[at - 2] + u[at + 2] + u[at - 2 * row] + u[at + 2 * row] + u[at - 2 * plane] +
                     u[at + 2 * plane];
        other[at] = 2 * u[at] - other[at] + factor * (16 * near - far - 90 * u[at]);
      }
    }
  }
}

static double *grid_at(int n, int step) {
  double *grid = malloc(n * n * n * sizeof *grid);
  for (int at = 0; at < n * n * n; at++)
    grid[at] = exact(at % n, at / n % n, at / (n * n), step);
  return grid;
}

int main(void) {
  const int n = 48, steps = 20;
  double *even = grid_at(n, 0), *odd = grid_at(n, -1);

#pragma acc data copy(even[0:n*n*n]) copyin(odd[0:n*n*n])
  for (int step = 0; step < steps; step += 2) {
    advance(n, odd, even);
    advance(n, even, odd);
  }

  // The walls stand still, but their echo has not yet reached the centre.
  int mid = n / 2;
  double found = even[(mid * n + mid) * n + mid], expected = exact(mid, mid, mid, steps);
  printf("after %d steps the centre is at %.4f; exactly, %.4f\n", steps, found, expected);
  free(even);
  free(odd);
  return fabs(found - expected) < 1e-4 ? 0 : 1;
}
