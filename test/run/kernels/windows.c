// Iterations that share their loads are right in strips, in register tiles and in small cubes, as
// are those that read a table.

#include "../check.h"
#include "../sizes.h"

enum { Taps = 5, Side = 7, Cube = Side * Side * Side };

static int windowed(int taps, int pitch, const int *weight, const int *corner) {
  int sum = 0;
  for (int at = 0; at < taps * taps; at++)
    sum += weight[at] * corner[at / taps * pitch + at % taps];
  return sum;
}

static void convolutions(int rows, int columns, int taps) {
  const int pitch = columns + Taps, size = (rows + Taps) * pitch;
  int *in = ZEROS(int, size), *fixed = ZEROS(int, size), *any = ZEROS(int, size);
  int *weight = ZEROS(int, Taps *Taps);
  FILL(in, size, scattered(i, 100));
  FILL(weight, Taps * Taps, i - 9);
#pragma acc data copyin(in[0:size], weight[0:Taps * Taps]) copyout(fixed[0:rows * columns], any[0:rows * columns])
  {
#pragma acc parallel loop collapse(2)
    for (int y = 0; y < rows; y++)
      for (int x = 0; x < columns; x++) {
        int sum = 0;
        for (int j = 0; j < Taps; j++)
          for (int i = 0; i < Taps; i++)
            sum += weight[j * Taps + i] * in[(y + j) * pitch + x + i];
        fixed[y * columns + x] = sum;
      }
#pragma acc parallel loop collapse(2)
    for (int y = 0; y < rows; y++)
      for (int x = 0; x < columns; x++) {
        int sum = 0;
        for (int j = 0; j < taps; j++)
          for (int i = 0; i < taps; i++)
            sum += weight[j * taps + i] * in[(y + j) * pitch + x + i];
        any[y * columns + x] = sum;
      }
  }
  CHECK_EACH(rows * columns,
             fixed[i] == windowed(Taps, pitch, weight, in + i / columns * pitch + i % columns));
  CHECK_EACH(rows * columns,
             any[i] == windowed(taps, pitch, weight, in + i / columns * pitch + i % columns));
  free(in), free(fixed), free(any), free(weight);
}

static int star(const int *at, int pitch) {
  return at[-2] + at[-1] + at[0] + at[1] + at[2] + at[-2 * pitch] + at[-pitch] + at[pitch] +
         at[2 * pitch];
}

static int along_row(const int *at) {
  return at[-4] + at[-3] + at[-2] + at[-1] + at[0] + at[1] + at[2] + at[3] + at[4];
}

// Their kernels have no loops, so the grid must reach each iteration.
static void stencils(int rows, int n) {
  const int size = rows * n;
  int *u = ZEROS(int, size), *v = ZEROS(int, size), *w = ZEROS(int, size);
  FILL(u, size, scattered(i, 1000));
#pragma acc data copyin(u[0:size]) copy(v[0:size], w[0:size])
  {
#pragma acc parallel loop collapse(2)
    for (int y = 2; y < rows - 2; y++)
      for (int x = 2; x < n - 2; x++) {
        const int at = y * n + x;
        v[at] += u[at - 2] + u[at - 1] + u[at] + u[at + 1] + u[at + 2] + u[at - 2 * n] + u[at - n] +
                 u[at + n] + u[at + 2 * n];
      }
#pragma acc parallel loop collapse(2)
    for (int y = 0; y < rows; y++)
      for (int x = 4; x <= n - 5; x++) {
        int sum = 0;
        for (int k = -4; k <= 4; k++)
          sum += u[y * n + x + k];
        w[y * n + x] += sum;
      }
  }
  CHECK_EACH(
      size,
      v[i] == (i / n >= 2 && i / n < rows - 2 && i % n >= 2 && i % n < n - 2 ? star(u + i, n) : 0));
  CHECK_EACH(size, w[i] == (i % n >= 4 && i % n < n - 4 ? along_row(u + i) : 0));
  free(u), free(v), free(w);
}

static int derivative(const int *matrix, const int *u, int at) {
  const int k = at / Side / Side, i = at % Side;
  int sum = 0;
  for (int m = 0; m < Side; m++)
    sum +=
        matrix[m * Side + k] * u[at + (m - k) * Side * Side] + matrix[m * Side + i] * u[at + m - i];
  return sum;
}

// The second loop reads what other lanes wrote in the first.
static void cubes(int count) {
  int matrix[Side * Side], work[Cube], *u = ZEROS(int, count *Cube), *v = ZEROS(int, count *Cube);
  FILL(matrix, Side * Side, scattered(i, 10));
  FILL(u, count * Cube, scattered(i, 100));
#pragma acc parallel loop gang private(work) copyin(u[0:count * Cube]) copyout(v[0:count * Cube])
  for (int e = 0; e < count; e++) {
#pragma acc loop vector collapse(3)
    for (int k = 0; k < Side; k++)
      for (int j = 0; j < Side; j++)
        for (int i = 0; i < Side; i++) {
          int sum = 0;
          for (int m = 0; m < Side; m++)
            sum += matrix[m * Side + k] * u[e * Cube + (m * Side + j) * Side + i] +
                   matrix[m * Side + i] * u[e * Cube + (k * Side + j) * Side + m];
          work[(k * Side + j) * Side + i] = sum;
        }
#pragma acc loop vector
    for (int at = 0; at < Cube; at++)
      v[e * Cube + at] = work[Cube - 1 - at];
  }
  CHECK_EACH(count * Cube, v[i] == derivative(matrix, u + i / Cube * Cube, Cube - 1 - i % Cube));
  free(u), free(v);
}

static void look_up(int n, const short *table, short *out) {
  static const double thirds[][2] = {{1. / 3, -2.f / 3}, {1 / 3}};
#pragma acc parallel loop present(table[3:27], out[0:n]) copyin(thirds)
  for (int i = 0; i < n; i++) {
    int sum = thirds[i % 2][0] > 0.3 ? 1 : thirds[0][1] < -0.6 ? 2 : 3;
    for (int k = 3; k < 30; k++)
      sum += table[k] * (i % k);
    out[i] = (short)sum;
  }
}

static int looked_up(const short *table, int i) {
  int sum = 1 + i % 2;
  for (int k = 3; k < 30; k++)
    sum += table[k] * (i % k);
  return sum;
}

static void tables(void) {
  enum { N = 301 };
  short both[30 + N], out[N];
  FILL(both, 30 + N, (short)scattered(i, 50));
#pragma acc data copy(both) copyout(out)
  {
    look_up(N, both, out);
    // The check at launch cannot tell these two apart.
    look_up(N, both, both + 30);
  }
  CHECK_EACH(N, out[i] == looked_up(both, i) && both[30 + i] == out[i]);
}

int main(void) {
  convolutions(by_device(67, 1067), by_device(131, 2111), 3);
  convolutions(by_device(33, 385), by_device(63, 447), 0);
  stencils(by_device(37, 1067), by_device(136, 1096));
  cubes(by_device(15, 3001));
  tables();
  return verdict();
}
