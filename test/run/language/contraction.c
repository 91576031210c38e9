/* A pragma that forbids fusing a multiply with an add holds on the device. */
#include "../check.h"

enum { N = 100 };

static double determinant(double a, double b, double c, double d) {
#pragma STDC FP_CONTRACT OFF
  return a * d - b * c;
}

int main(void) {
  double x[N], y[N], same_x[N], same_y[N], out[N];
  FILL(x, N, same_x[i] = 0.3 * (i + 1));
  FILL(y, N, same_y[i] = 1.0 / (i + 7));
#pragma acc parallel loop copyin(x, y, same_x, same_y) copyout(out)
  for (int i = 0; i < N; i++)
    out[i] = determinant(x[i], same_x[i], same_y[i], y[i]);
  CHECK_EACH(N, out[i] == 0);
  return verdict();
}
