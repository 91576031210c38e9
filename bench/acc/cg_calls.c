// The conjugate gradients of cg.c, with each region in a function of its own.

#include "../time_loops.h"

double dot(int n, const double *x, const double *y) {
  double sum = 0;
#pragma acc parallel loop reduction(+:sum) present(x[0:n], y[0:n])
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}

void axpy(int n, double a, const double *x, double *y) {
#pragma acc parallel loop present(x[0:n], y[0:n])
  for (int i = 0; i < n; i++)
    y[i] += a * x[i];
}

void xpay(int n, const double *x, double a, double *y) {
#pragma acc parallel loop present(x[0:n], y[0:n])
  for (int i = 0; i < n; i++)
    y[i] = x[i] + a * y[i];
}

void laplacian(int side, const double *u, double *image) {
#pragma acc parallel loop collapse(2) default(present)
  for (int y = 1; y < side - 1; y++)
    for (int x = 1; x < side - 1; x++) {
      const int at = y * side + x;
      image[at] = 4 * u[at] - u[at - 1] - u[at + 1] - u[at - side] - u[at + side];
    }
}

static void solve(int side, const double *load, double *height, double *residual, double *direction,
                  double *image) {
  const int cells = side * side;
#pragma acc parallel loop default(present)
  for (int at = 0; at < cells; at++) {
    height[at] = image[at] = 0;
    residual[at] = direction[at] = load[at];
  }
  double norm = dot(cells, residual, residual);
  for (int step = 0; step < SOLVER_STEPS; step++) {
    laplacian(side, direction, image);
    const double length = norm / dot(cells, direction, image);
    axpy(cells, length, direction, height);
    axpy(cells, -length, image, residual);
    const double next_norm = dot(cells, residual, residual);
    if (next_norm < SOLVER_TOLERANCE)
      break;
    xpay(cells, residual, next_norm / norm, direction);
    norm = next_norm;
  }
}

int main(void) {
  int side = MEMBRANE_SIDE, cells = side * side;
  double *load = clamped_load(side), *work = allocate(4 * (size_t)cells, sizeof(double));
  stopwatch watch = {0};
#pragma acc enter data copyin(load[0:cells]) create(work[0:4 * cells])
  while (lap(&watch))
    solve(side, load, work, work + cells, work + 2 * cells, work + 3 * cells);
#pragma acc exit data copyout(work[0:4 * cells]) delete(load[0:cells])
  report(&watch, checksum_doubles(work, cells));
}
