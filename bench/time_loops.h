// Sizes and inputs that the OpenACC and CUDA versions of the time loops share.

#ifndef ACC2CUDA_BENCH_TIME_LOOPS_H
#define ACC2CUDA_BENCH_TIME_LOOPS_H

#include "workload.h"

enum {
  ROOM_SIDE = SIZED(256, 23),
  ROOM_STEPS = SIZED(2000, 100),
  MEMBRANE_SIDE = SIZED(512, 19),
  SOLVER_STEPS = SIZED(300, 20),
  FRONT_SIDE = SIZED(2048, 150),
  MASSES = SIZED(1 << 26, 5003),
  MASS_STEPS = SIZED(10, 2),
  GRID_LEVELS = SIZED(9, 4),
  V_CYCLES = SIZED(40, 8),
};

#define SOLVER_TOLERANCE 1e-30

/// A random load on a square whose rim is held at zero.
static inline double *clamped_load(int side) {
  double *load = random_doubles((size_t)side * side, 1);
  for (int k = 0; k < side; k++)
    load[k] = load[(side - 1) * side + k] = load[k * side] = load[k * side + side - 1] = 0;
  return load;
}

static inline int side_of_level(int level) { return (2 << level) + 1; }

#endif // ACC2CUDA_BENCH_TIME_LOOPS_H
