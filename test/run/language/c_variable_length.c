/* Routines take variable-length arrays, and device code views flat memory as one. */
#include "../check.h"

#pragma acc routine seq
static double trace(int n, int m, double a[n][m]) {
  double total = 0;
  for (int i = 0; i < n && i < m; i++)
    total += a[i][i];
  return total;
}

#pragma acc routine seq
static double last(int n, const double row[static n]) { return row[n - 1]; }

#pragma acc routine seq
static double first(const void *memory) { return *(const double *)memory; }

static void planes(int count, int n, int m, double a[count][n][m], double *flat) {
  double out[2][5];
#pragma acc parallel loop copyin(a[0 : count], flat[0 : count * n * m]) copyout(out)
  for (int k = 0; k < count; k++) {
    const int side = 2;
    double fixed[2][2] = {{1, 2}, {3, k}}, scratch[side];
    double (*rows)[m] = (double (*)[m])(flat + k * n * m);
    scratch[1] = rows[1][2];
    out[k][0] = trace(n, m, a[k]);
    out[k][1] = trace(side, side, fixed);
    out[k][2] = last(m, a[k][1]);
    out[k][3] = scratch[1];
    out[k][4] = first(a[k]);
  }
  for (int k = 0; k < count; k++)
    CHECK(out[k][0] == trace(n, m, a[k]) && out[k][1] == 1 + k && out[k][2] == a[k][1][m - 1] &&
          out[k][3] == a[k][1][2] && out[k][4] == a[k][0][0]);
}

static void only_the_type_names_the_width(int width, double *flat) {
#pragma acc parallel loop copy(flat[0 : 24])
  for (int i = 0; i < 4; i++) {
    double (*rows)[width] = (void *)flat;
    rows[i][1] = -i;
  }
  CHECK(flat[1] == 0 && flat[7] == -1 && flat[19] == -3);
}

int main(void) {
  double a[2][3][4], flat[24];
  for (int i = 0; i < 24; i++)
    flat[i] = a[i / 12][i / 4 % 3][i % 4] = i * i;
  planes(2, 3, 4, a, flat);
  only_the_type_names_the_width(6, flat);
  return verdict();
}
