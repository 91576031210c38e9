// Sizes, types and inputs that the OpenACC and CUDA versions of the patterns share.

#ifndef ACC2CUDA_BENCH_PATTERNS_H
#define ACC2CUDA_BENCH_PATTERNS_H

#include "workload.h"

// A small size spans several tiles or blocks, and leaves the last one partly filled.
enum {
  PATTERN_STEPS = SIZED(10, 2),
  SERIES = SIZED(48, 5),
  SERIES_LENGTH = SIZED(1 << 21, 40009),
  LATTICE_SIDE = SIZED(192, 21),
  DIRECTIONS = 19,
  CANDIDATES = SIZED(1 << 26, 50021),
  PARTICLES = SIZED(1 << 25, 60013),
  CELLS = SIZED(1024, 300),
  PRODUCT_ROWS = SIZED(4096, 150),
  PRODUCT_COLUMNS = SIZED(4096, 140),
  PRODUCT_DEPTH = SIZED(4096, 37),
  POINTS = SIZED(1 << 22, 10007),
  DIMENSIONS = 4,
  CLUSTERS = 16,
  IMAGE_SIDE = SIZED(4096, 147),
  TAPS = 7,
  SYSTEMS = SIZED(1 << 19, 1003),
  LEVELS = 64,
  ELEMENTS = SIZED(32768, 37),
  ORDER = 8,
  NODES = ORDER * ORDER * ORDER,
  TRANSPOSE_ROWS = SIZED(8192, 130),
  TRANSPOSE_COLUMNS = SIZED(8192, 200),
  CRYSTAL_SIDE = SIZED(64, 9),
  ATOMS = CRYSTAL_SIDE * CRYSTAL_SIDE * SIZED(128, 13),
  MAX_NEIGHBOURS = 96,
  SITES = SIZED(1 << 20, 1001),
  LINKS = 4,
};

// The velocities of the D3Q19 lattice: rest, six faces, twelve edges.
#define VELOCITIES_X {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0}
#define VELOCITIES_Y {0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1}
#define VELOCITIES_Z {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1}
#define DIRECTION_WEIGHT(q) ((q) == 0 ? 1.0f / 3 : (q) <= 6 ? 1.0f / 18 : 1.0f / 36)

typedef struct {
  float re, im;
} complex_float;

typedef struct {
  complex_float at[3][3];
} link_matrix;

enum { FLOATS_IN_MATRIX = sizeof(link_matrix) / sizeof(float) };

static inline link_matrix *random_matrices(size_t count, uint64_t seed) {
  return (link_matrix *)random_floats(count * FLOATS_IN_MATRIX, seed);
}

static inline double checksum_matrices(const link_matrix *matrices, size_t count) {
  return checksum_floats((const float *)matrices, count * FLOATS_IN_MATRIX);
}

typedef struct {
  double x, y, z;
} vector3;

/// A cubic crystal whose atoms are a little out of place.
static inline vector3 *crystal(void) {
  vector3 *place = (vector3 *)allocate(ATOMS, sizeof(vector3));
  uint64_t seed = 1;
  for (int atom = 0; atom < ATOMS; atom++) {
    const int row = atom / CRYSTAL_SIDE, plane = row / CRYSTAL_SIDE;
    place[atom].x = atom % CRYSTAL_SIDE + 0.2 * next_random(&seed);
    place[atom].y = row % CRYSTAL_SIDE + 0.2 * next_random(&seed);
    place[atom].z = plane + 0.2 * next_random(&seed);
  }
  return place;
}

/// How much of each atom's list is in use: at least three quarters.
static inline int *neighbour_counts(void) {
  int *counts = (int *)allocate(ATOMS, sizeof(int));
  uint64_t seed = 2;
  for (int atom = 0; atom < ATOMS; atom++)
    counts[atom] = MAX_NEIGHBOURS - (int)(next_random(&seed) * MAX_NEIGHBOURS / 4);
  return counts;
}

/// For each atom, the first MAX_NEIGHBOURS others in the cube of 5 x 5 x 5 around it.
static inline int *neighbour_lists(void) {
  int offsets[5 * 5 * 5], *offset = offsets;
  for (int z = -2; z <= 2; z++)
    for (int y = -2; y <= 2; y++)
      for (int x = -2; x <= 2; x++)
        if (x || y || z)
          *offset++ = (z * CRYSTAL_SIDE + y) * CRYSTAL_SIDE + x;
  int *lists = (int *)allocate((size_t)ATOMS * MAX_NEIGHBOURS, sizeof(int));
  for (int atom = 0; atom < ATOMS; atom++)
    for (int k = 0; k < MAX_NEIGHBOURS; k++)
      lists[atom * MAX_NEIGHBOURS + k] = (ATOMS + atom + offsets[k]) % ATOMS;
  return lists;
}

static inline double checksum_vectors(const vector3 *vectors, size_t count) {
  return checksum_doubles((const double *)vectors, 3 * count);
}

/// Of indices that may come in any order.
static inline double checksum_set(const int *indices, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += weight_at(indices[i]);
  return sum;
}

#endif // ACC2CUDA_BENCH_PATTERNS_H
