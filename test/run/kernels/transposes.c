// Nests that read along one loop and write along another are right in tiles, up to their ragged
// edges, and see their own stores.

#include "../check.h"
#include "../sizes.h"

static void permuted(int nx, int ny, int nz) {
  const int size = nx * ny * nz;
  unsigned char *in = ZEROS(unsigned char, size), *out = ZEROS(unsigned char, size);
  FILL(in, size, (unsigned char)scattered(i, 256));
#pragma acc parallel loop collapse(3) copyin(in[0:size]) copyout(out[0:size])
  for (int x = 0; x < nx; x++)
    for (int y = 0; y < ny; y++)
      for (int z = 0; z < nz; z++)
        out[(x * ny + y) * nz + z] = in[(z * ny + y) * nx + x];
  CHECK_EACH(size, out[i] == in[(i % nz * ny + i / nz % ny) * nx + i / nz / ny]);
  free(in), free(out);
}

static void add_and_count(int rows, int columns, double *a, const double *other, double *b) {
#pragma acc parallel loop collapse(2) default(present)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) {
      b[i * columns + j] = a[j * rows + i];
      a[j * rows + i] += 1;
      b[i * columns + j] += other[j * rows + i];
    }
}

static void stores_back(int rows, int columns) {
  const int size = rows * columns;
  double *a = ZEROS(double, size), *b = ZEROS(double, size), *halves = ZEROS(double, size);
  FILL(a, size, i);
  FILL(halves, size, 0.5);
#pragma acc data copy(a[0:size]) copyin(halves[0:size]) copyout(b[0:size])
  add_and_count(rows, columns, a, halves, b);
  CHECK_EACH(size, a[i] == i + 1 && b[i] == i % columns * rows + i / columns + 0.5);
  // The second name now sees each store.
#pragma acc data copy(a[0:size]) copyout(b[0:size])
  add_and_count(rows, columns, a, a, b);
  CHECK_EACH(size, a[i] == i + 2 && b[i] == 2 * (i % columns * rows + i / columns) + 3);
  free(a), free(b), free(halves);
}

// Each turn reads what the one before may have stored.
static void halve(int rows, int columns, int *restrict a, int *restrict b) {
#pragma acc kernels copy(a[0:rows * columns], b[0:rows * columns])
  for (int turn = 0; turn < 3; turn++)
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < columns; j++) {
        const int value = a[j * rows + i];
        b[i * columns + j] = b[i * columns + j] * 100 + value;
        if (value % 2 == 0)
          a[j * rows + i] = value / 2;
      }
}

static int halved(int value) { return value % 2 == 0 ? value / 2 : value; }
static int history(int value) {
  return (value * 100 + halved(value)) * 100 + halved(halved(value));
}

static void turns(int rows, int columns) {
  const int size = rows * columns;
  int *a = ZEROS(int, size), *b = ZEROS(int, size);
  FILL(a, size, scattered(i, 100));
  halve(rows, columns, a, b);
  CHECK_EACH(size, b[i] == history(scattered(i % columns * rows + i / columns, 100)));
  free(a), free(b);
}

int main(void) {
  const int rows = by_device(65, 385), columns = by_device(127, 447);
  permuted(rows, 3, columns);
  stores_back(rows, columns);
  turns(rows, columns);
  return verdict();
}
