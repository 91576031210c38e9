// The Poisson solver with its levels chosen by hand: rows over gangs, columns over vector lanes.

#include "poisson.h"

static double sweep(int n, const double *restrict u, double *restrict next,
                    const double *restrict f) {
  double change = 0;
#pragma acc parallel loop gang reduction(max:change) present(u[0:n*n], next[0:n*n], f[0:n*n])
  for (int y = 1; y < n - 1; y++) {
#pragma acc loop vector reduction(max:change)
    for (int x = 1; x < n - 1; x++) {
      next[y * n + x] = -0.25 * (f[y * n + x] - (u[y * n + x + 1] + u[y * n + x - 1] +
                                                 u[(y - 1) * n + x] + u[(y + 1) * n + x]));
      change = fmax(change, fabs(next[y * n + x] - u[y * n + x]));
    }
  }
  return change;
}

int main(void) { time_solver(); }
