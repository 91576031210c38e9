// C is edited only where C++ would refuse it or read it differently.
// RUN: %acc2cuda %s | FileCheck %s

#include <math.h>

typedef struct {
  float x, y;
} point;
struct unused {
  int nothing;
};
static const float weights[2] = {0.25f, 0.75f};

static float blend(point p) { return weights[0] * p.x + weights[1] * p.y; }

// CHECK: namespace acc2cuda_c {
// CHECK-NOT: struct unused
// CHECK: struct point {
// CHECK: static __device__ const float weights[2] = {0.25f, 0.75f};
// CHECK: static __device__ float blend(point p) { return weights[0] * p.x + weights[1] * p.y; }
// CHECK: __global__
// CHECK: const point *new_ = (const point *)memory;
// CHECK: out[i] = sqrt((double)blend(new_[i])) + sqrtf(i) + sqrt(out[i]);
void lengths(const void *memory, double *out, int n) {
#pragma acc parallel loop deviceptr(memory) copy(out[0 : n])
  for (int i = 0; i < n; i++) {
    const point *new = memory;
    out[i] = sqrt(blend(new[i])) + sqrtf(i) + sqrt(out[i]);
  }
}
