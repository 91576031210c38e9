// A spectral-element Laplacian: small products along each axis of an element, with a gang for each.

#include "../patterns.h"

/// The matrix d differentiates along one axis.
static void laplacian(int elements, const double *d, const double *u, const double *metric,
                      double *out) {
  for (int step = 0; step < PATTERN_STEPS; step++) {
    double ux[ORDER][ORDER][ORDER], uy[ORDER][ORDER][ORDER], uz[ORDER][ORDER][ORDER];
#pragma acc parallel loop gang private(ux, uy, uz) default(present)
    for (int e = 0; e < elements; e++) {
#pragma acc loop vector collapse(3)
      for (int z = 0; z < ORDER; z++) {
        for (int y = 0; y < ORDER; y++) {
          for (int x = 0; x < ORDER; x++) {
            double dx = 0, dy = 0, dz = 0, scale = metric[e * NODES + (z * ORDER + y) * ORDER + x];
            for (int k = 0; k < ORDER; k++) {
              dx += d[k * ORDER + x] * u[e * NODES + (z * ORDER + y) * ORDER + k];
              dy += d[k * ORDER + y] * u[e * NODES + (z * ORDER + k) * ORDER + x];
              dz += d[k * ORDER + z] * u[e * NODES + (k * ORDER + y) * ORDER + x];
            }
            ux[z][y][x] = scale * dx;
            uy[z][y][x] = scale * dy;
            uz[z][y][x] = scale * dz;
          }
        }
      }
#pragma acc loop vector collapse(3)
      for (int z = 0; z < ORDER; z++) {
        for (int y = 0; y < ORDER; y++) {
          for (int x = 0; x < ORDER; x++) {
            double sum = 0;
            for (int k = 0; k < ORDER; k++)
              sum += d[x * ORDER + k] * ux[z][y][k] + d[y * ORDER + k] * uy[z][k][x] +
                     d[z * ORDER + k] * uz[k][y][x];
            out[e * NODES + (z * ORDER + y) * ORDER + x] = sum;
          }
        }
      }
    }
  }
#pragma acc wait
}

int main(void) {
  int size = ELEMENTS * NODES;
  double *d = random_doubles(ORDER * ORDER, 1), *u = random_doubles(size, 2);
  double *metric = random_doubles(size, 3), *out = allocate(size, sizeof(double));
  stopwatch watch = {0};
#pragma acc enter data copyin(d[0:ORDER*ORDER], u[0:size], metric[0:size]) create(out[0:size])
  while (lap(&watch))
    laplacian(ELEMENTS, d, u, metric, out);
#pragma acc exit data copyout(out[0:size]) delete(d[0:ORDER*ORDER], u[0:size], metric[0:size])
  report(&watch, checksum_doubles(out, size));
}
