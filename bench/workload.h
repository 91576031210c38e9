// Sizes, inputs and timing that the OpenACC and CUDA versions of every workload share.

#ifndef ACC2CUDA_BENCH_WORKLOAD_H
#define ACC2CUDA_BENCH_WORKLOAD_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// The small sizes are for checking results on the emulator.
#ifdef BENCH_SMALL
#define SIZED(full, small) (small)
#else
#define SIZED(full, small) (full)
#endif

enum {
  STREAM_LENGTH = SIZED(1 << 27, 1 << 12),
  STREAM_STEPS = SIZED(20, 2),
  POISSON_SIDE = SIZED(2048, 64),
  POISSON_STEPS = SIZED(500, 3),
  PLATE_SIDE = SIZED(1000, 50),
  PLATE_STEPS = SIZED(3372, 3),
  MATRIX_SIDE = SIZED(2048, 64),
  MATRIX_STEPS = 3,
  WAVE_NX = SIZED(512, 64),
  WAVE_NY = SIZED(256, 12),
  WAVE_NZ = SIZED(256, 10),
  WAVE_STEPS = SIZED(20, 2),
  SPARSE_ROWS = SIZED(1 << 22, 1 << 9),
  SPARSE_ROW_LENGTH = 27,
  SPARSE_STEPS = SIZED(20, 2),
  BODIES = SIZED(65536, 256),
  BODY_STEPS = 3,
  BINS = 256,
  SAMPLES = SIZED(1 << 26, 1 << 12),
  HISTOGRAM_STEPS = 5,
  LAUNCH_LENGTH = 1024,
  LAUNCHES = SIZED(20000, 20),
  TRIP_LENGTH = STREAM_LENGTH / 4,
  TRIPS = 3,
};

static inline void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) {
    fprintf(stderr, "out of host memory for %zu bytes\n", count * size);
    exit(1);
  }
  return memory;
}

/// The next of a fixed sequence of numbers in [0, 1), each exact as a float.
static inline float next_random(uint64_t *state) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (float)(*state >> 40) / (1 << 24);
}

static inline double *random_doubles(size_t count, uint64_t seed) {
  double *values = (double *)allocate(count, sizeof(double));
  for (size_t i = 0; i < count; i++)
    values[i] = next_random(&seed);
  return values;
}

static inline float *random_floats(size_t count, uint64_t seed) {
  float *values = (float *)allocate(count, sizeof(float));
  for (size_t i = 0; i < count; i++)
    values[i] = next_random(&seed);
  return values;
}

static inline int *sparse_row_starts(void) {
  int *starts = (int *)allocate(SPARSE_ROWS + 1, sizeof(int));
  for (int row = 0; row < SPARSE_ROWS; row++)
    starts[row + 1] = starts[row] + SPARSE_ROW_LENGTH;
  return starts;
}

/// The columns of a 27-point stencil on a periodic grid.
static inline int *sparse_columns(void) {
  const int side = SIZED(128, 8);
  int *columns = (int *)allocate((size_t)SPARSE_ROWS * SPARSE_ROW_LENGTH, sizeof(int));
  int *next = columns;
  for (int row = 0; row < SPARSE_ROWS; row++)
    for (int z = -1; z <= 1; z++)
      for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
          *next++ = (SPARSE_ROWS + row + (z * side + y) * side + x) % SPARSE_ROWS;
  return columns;
}

/// Heats the last row and column of a plate, from 0 at their far ends to 100 where they meet.
static inline void heat_edges(double *plate) {
  const int width = PLATE_SIDE + 2;
  for (int i = 0; i < width; i++)
    plate[i * width + width - 1] = plate[(width - 1) * width + i] = 100.0 * i / PLATE_SIDE;
}

// Checksums weigh each element by its place, so that right values in wrong places show.
static inline double weight_at(size_t index) { return (double)(1 + index % 251); }

static inline double checksum_doubles(const double *values, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += weight_at(i) * fabs(values[i]);
  return sum;
}

static inline double checksum_floats(const float *values, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += weight_at(i) * fabsf(values[i]);
  return sum;
}

static inline double checksum_ints(const int *values, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += weight_at(i) * values[i];
  return sum;
}

typedef struct {
  int laps;
  double lap_start;
  double best;
} stopwatch;

/// `while (lap(&watch)) work();` runs the work once to warm up, then keeps the best of three.
static inline int lap(stopwatch *watch) {
  struct timespec clock;
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const double now = (double)clock.tv_sec + 1e-9 * (double)clock.tv_nsec;
  if (watch->laps <= 2 || now - watch->lap_start < watch->best)
    watch->best = now - watch->lap_start;
  watch->lap_start = now;
  return watch->laps++ < 4;
}

/// Prints the one line that bench/run reads.
static inline void report(const stopwatch *watch, double checksum) {
  printf("%.9f %.12e\n", watch->best, checksum);
}

#endif // ACC2CUDA_BENCH_WORKLOAD_H
