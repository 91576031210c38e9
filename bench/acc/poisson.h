// A periodic Poisson solver, all but the sweep in which its two versions differ.

#include "../workload.h"

/// Writes one Jacobi step from u into next, and returns the largest change.
static double sweep(int n, const double *restrict u, double *restrict next,
                    const double *restrict f);

static void copy_back(int n, double *restrict u, const double *restrict next) {
#pragma acc parallel loop present(u[0:n*n], next[0:n*n])
  for (int y = 1; y < n - 1; y++) {
#pragma acc loop
    for (int x = 1; x < n - 1; x++)
      u[y * n + x] = next[y * n + x];
  }
#pragma acc parallel loop present(u[0:n*n])
  for (int x = 1; x < n - 1; x++) {
    u[x] = u[(n - 2) * n + x];
    u[(n - 1) * n + x] = u[n + x];
  }
#pragma acc parallel loop present(u[0:n*n])
  for (int y = 1; y < n - 1; y++) {
    u[y * n] = u[y * n + n - 2];
    u[y * n + n - 1] = u[y * n + 1];
  }
}

static void time_solver(void) {
  int n = POISSON_SIDE;
  double *u = random_doubles(n * n, 1), *next = random_doubles(n * n, 2);
  double *f = random_doubles(n * n, 3), change = 0;
  stopwatch watch = {0};
#pragma acc enter data copyin(u[0:n*n], next[0:n*n], f[0:n*n])
  while (lap(&watch)) {
    for (int step = 0; step < POISSON_STEPS; step++) {
      change = sweep(n, u, next, f);
      copy_back(n, u, next);
    }
  }
#pragma acc exit data copyout(u[0:n*n]) delete(next[0:n*n], f[0:n*n])
  report(&watch, change * checksum_doubles(u, n * n));
}
