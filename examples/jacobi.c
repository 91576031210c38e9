// Solves Laplace's equation on a square by Jacobi iteration, and checks the answer.
//
// The data directive keeps both grids on the device for the whole solve; only the largest change
// comes back each step.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/// A harmonic function: the boundary condition, and so the solution too.
static double exact(int n, int x, int y) { return (double)(x * x - y * y) / (n * n); }

static int solve(int n, double *restrict u, double *restrict next, double tolerance) {
  int steps = 0;
  double change;
#pragma acc data copy(u[0:n*n]) create(next[0:n*n])
  do {
    change = 0;
#pragma acc parallel loop collapse(2) reduction(max:change)
    for (int y = 1; y < n - 1; y++) {
      for (int x = 1; x < n - 1; x++) {
        int at = y * n + x;
        next[at] = 0.25 * (u[at - 1] + u[at + 1] + u[at - n] + u[at + n]);
        change = fmax(change, fabs(next[at] - u[at]));
      }
    }
#pragma acc parallel loop collapse(2)
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < n - 1; x++)
        u[y * n + x] = next[y * n + x];
    steps++;
  } while (change > tolerance);
  return steps;
}

int main(void) {
  const int n = 48;
  double *u = calloc(n * n, sizeof *u), *next = calloc(n * n, sizeof *next);
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        u[y * n + x] = exact(n, x, y);

  int steps = solve(n, u, next, 1e-7);

  double error = 0;
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      error += fabs(u[y * n + x] - exact(n, x, y)) / (n * n);
  printf("%d x %d grid: converged in %d steps, mean error %.1e\n", n, n, steps, error);
  free(u);
  free(next);
  return error < 1e-4 ? 0 : 1;
}
