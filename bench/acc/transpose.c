// A transposition, in which no order of the loops makes both accesses contiguous.

#include "../patterns.h"

static void transpose(int rows, int columns, const float *a, float *b) {
  for (int step = 0; step < PATTERN_STEPS; step++) {
#pragma acc parallel loop collapse(2) present(a[0:rows*columns], b[0:rows*columns])
    for (int y = 0; y < rows; y++)
      for (int x = 0; x < columns; x++)
        b[x * rows + y] = a[y * columns + x];
  }
#pragma acc wait
}

int main(void) {
  int size = TRANSPOSE_ROWS * TRANSPOSE_COLUMNS;
  float *a = random_floats(size, 1), *b = allocate(size, sizeof(float));
  stopwatch watch = {0};
#pragma acc enter data copyin(a[0:size]) create(b[0:size])
  while (lap(&watch))
    transpose(TRANSPOSE_ROWS, TRANSPOSE_COLUMNS, a, b);
#pragma acc exit data copyout(b[0:size]) delete(a[0:size])
  report(&watch, checksum_floats(b, size));
}
