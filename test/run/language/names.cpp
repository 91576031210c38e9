// A program's own float3, min and blockIdx, and its tests for compilers, mean what they mean to the
// host's compiler.
#include "../check.h"

#include <algorithm>
#include <limits>

#if defined(__CUDACC__) || defined(__NVCC__)
#define BUILT_BY 1
#elif defined(__clang__)
#define BUILT_BY 2
#else
#define BUILT_BY 3
#endif

struct float3 {
  float3(double x, double y, double z) : x(x), y(y), z(z) {}
  double x, y, z;
};
typedef long dim3;
static int blockIdx = 40;

static float3 make_float3(double all) { return {all, all, all}; }
static int min(int one, int other) { return one < other ? one - 100 : other - 100; }
template <class T> T max(T one, T other) { return one + other; }

static int onlyForOneCompiler() {
#ifdef __CUDA_ARCH__
  return 1;
#elif __GNUC__ >= 5 && !defined(__clang__)
  return blockIdx + 3;
#else
  return blockIdx + 2;
#endif
}

int main() {
  double out[4];
  const dim3 threadIdx = 2;
  int warpSize = 5;
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < 4; i++) {
    const float3 point = make_float3(i);
    out[i] =
        point.z + min(i, 2) + max(i, warpSize) + std::max(i, 1) + threadIdx + onlyForOneCompiler();
  }
  for (int i = 0; i < 4; i++)
    CHECK(out[i] == i + std::min(i, 2) - 100 + i + 5 + std::max(i, 1) + 2 + 40 + BUILT_BY);
  return verdict();
}
