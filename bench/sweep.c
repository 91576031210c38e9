// Times five plain loop nests on arrays of one size and many shapes, and checks their results.
// Each line of output has a kind, the aspect ratio as a power of ten, the sides, seconds and a
// verdict.

#include "workload.h"

#ifndef REAL
#define REAL double
#endif
typedef REAL real;

enum {
  SIZE = SIZED(1 << 26, 12000),
  // Aspect ratios go from 1:10^DECADES to 10^DECADES:1.
  DECADES = SIZED(6, 4),
  SWEEP_STEPS = SIZED(2, 1),
  // The host recomputes as many outputs as these limits allow, which at the small size is all.
  CHECKED_OUTPUTS = 100003,
  CHECKED_INPUTS = 3 << 23,
};

/// A matrix has one plane.
typedef struct {
  int planes, rows, columns;
} shape;

static void sum_rows(int rows, int columns, const real *a, real *sums) {
#pragma acc parallel loop present(a[0:rows*columns], sums[0:rows])
  for (int y = 0; y < rows; y++) {
    real sum = 0;
#pragma acc loop reduction(+:sum)
    for (int x = 0; x < columns; x++)
      sum += a[y * columns + x];
    sums[y] = sum;
  }
}

static void sum_columns(int rows, int columns, const real *a, real *sums) {
#pragma acc parallel loop present(a[0:rows*columns], sums[0:columns])
  for (int x = 0; x < columns; x++) {
    real sum = 0;
#pragma acc loop reduction(+:sum)
    for (int y = 0; y < rows; y++)
      sum += a[y * columns + x];
    sums[x] = sum;
  }
}

// The maps use their indices, so neither is a single loop in disguise.
static void map_2d(int rows, int columns, const real *a, real *b) {
#pragma acc parallel loop collapse(2) present(a[0:rows*columns], b[0:rows*columns])
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++)
      b[y * columns + x] = a[y * columns + x] + (x - y);
}

static void map_3d(int planes, int rows, int columns, const real *a, real *b) {
#pragma acc parallel loop collapse(3) present(a[0:planes*rows*columns], b[0:planes*rows*columns])
  for (int z = 0; z < planes; z++)
    for (int y = 0; y < rows; y++)
      for (int x = 0; x < columns; x++)
        b[(z * rows + y) * columns + x] = a[(z * rows + y) * columns + x] + (x - y + 2 * z);
}

static void transpose(int rows, int columns, const real *a, real *b) {
#pragma acc parallel loop collapse(2) present(a[0:rows*columns], b[0:rows*columns])
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++)
      b[x * rows + y] = a[y * columns + x];
}

typedef enum { ROW_SUMS, COLUMN_SUMS, MAP_2D, MAP_3D, TRANSPOSE, KINDS } kind;
static const char *const names[KINDS] = {"rows", "columns", "map_2d", "map_3d", "transpose"};

static void run(kind which, shape s, const real *in, real *out) {
  if (which == ROW_SUMS)
    sum_rows(s.rows, s.columns, in, out);
  else if (which == COLUMN_SUMS)
    sum_columns(s.rows, s.columns, in, out);
  else if (which == MAP_2D)
    map_2d(s.rows, s.columns, in, out);
  else if (which == MAP_3D)
    map_3d(s.planes, s.rows, s.columns, in, out);
  else
    transpose(s.rows, s.columns, in, out);
}

/// The first side is about 10^exponent times the last. A box has one long side and two short ones.
static shape shape_of(kind which, int exponent) {
  const double smaller = SIZE / pow(10, abs(exponent));
  if (which == MAP_3D) {
    const int side = (int)lround(cbrt(smaller)), length = SIZE / side / side;
    return exponent < 0 ? (shape){side, side, length} : (shape){length, side, side};
  }
  const int side = (int)lround(sqrt(smaller)), length = SIZE / side;
  return exponent < 0 ? (shape){1, side, length} : (shape){1, length, side};
}

/// An integer from -1 to 2. The longest row's sum is then exact as a float, in any order.
#pragma acc routine seq
static int input_at(int index) {
  const uint32_t mixed = (uint32_t)index * 2654435761u;
  return (int)((mixed ^ mixed >> 15) * 2246822519u >> 30) - 1;
}

static int sum_of_inputs(int first, int stride, int count) {
  int sum = 0;
  for (int k = 0; k < count; k++)
    sum += input_at(first + k * stride);
  return sum;
}

static int expected_at(kind which, shape s, int index) {
  if (which == ROW_SUMS)
    return sum_of_inputs(index * s.columns, 1, s.columns);
  if (which == COLUMN_SUMS)
    return sum_of_inputs(index, s.columns, s.rows);
  if (which == TRANSPOSE)
    return input_at(index % s.rows * s.columns + index / s.rows);
  const int x = index % s.columns, y = index / s.columns % s.rows, z = index / s.columns / s.rows;
  return input_at(index) + x - y + 2 * z;
}

/// Spreads samples evenly, from the first output to the last.
#pragma acc routine seq
static int place_of_sample(int sample, int samples, int outputs) {
  return samples == 1 ? 0 : (int)((int64_t)sample * (outputs - 1) / (samples - 1));
}

static int least(int a, int b) { return a < b ? a : b; }

// No output has this value.
#define UNWRITTEN ((real)0.5)

static void erase(real *out) {
#pragma acc parallel loop present(out[0:SIZE])
  for (int i = 0; i < SIZE; i++)
    out[i] = UNWRITTEN;
}

/// Whether the outputs and nothing else were written, and a sample of them is as the host has it.
static int is_right(kind which, shape s, const real *out) {
  const int inputs = s.planes * s.rows * s.columns;
  const int outputs = which == ROW_SUMS ? s.rows : which == COLUMN_SUMS ? s.columns : inputs;
  int misplaced = 0;
#pragma acc parallel loop reduction(+:misplaced) present(out[0:SIZE])
  for (int i = 0; i < SIZE; i++)
    misplaced += (out[i] != UNWRITTEN) != (i < outputs);

  static real sampled[CHECKED_OUTPUTS];
  const int samples = least(outputs, least(CHECKED_OUTPUTS, CHECKED_INPUTS / (inputs / outputs)));
#pragma acc parallel loop present(out[0:SIZE]) copyout(sampled[0:samples])
  for (int k = 0; k < samples; k++)
    sampled[k] = out[place_of_sample(k, samples, outputs)];
  for (int k = 0; k < samples; k++)
    if (sampled[k] != expected_at(which, s, place_of_sample(k, samples, outputs)))
      return 0;
  return misplaced == 0;
}

static void measure(kind which, int exponent, const real *in, real *out) {
  const shape s = shape_of(which, exponent);
  erase(out);
  stopwatch watch = {0};
  while (lap(&watch))
    for (int step = 0; step < SWEEP_STEPS; step++)
      run(which, s, in, out);
  printf("%s %d ", names[which], exponent);
  if (which == MAP_3D)
    printf("%dx", s.planes);
  printf("%dx%d %.9f %s\n", s.rows, s.columns, watch.best / SWEEP_STEPS,
         is_right(which, s, out) ? "right" : "wrong");
}

int main(void) {
  real *in = allocate(SIZE, sizeof(real)), *out = allocate(SIZE, sizeof(real));
#pragma acc data create(in[0:SIZE], out[0:SIZE])
  {
#pragma acc parallel loop
    for (int i = 0; i < SIZE; i++)
      in[i] = input_at(i);
    for (kind which = 0; which < KINDS; which++)
      for (int exponent = -DECADES; exponent <= DECADES; exponent++)
        measure(which, exponent, in, out);
  }
}
