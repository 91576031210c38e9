// cuRAND's device functions, compiled for the host too, which also has a copy of each region.

#ifndef ACC2CUDA_CURAND_FOR_BOTH_H
#define ACC2CUDA_CURAND_FOR_BOTH_H

#ifndef QUALIFIERS
#define QUALIFIERS static __forceinline__ __host__ __device__
#endif

// Without this function, the host's normal numbers from a quasirandom generator are all zero.
#define HOST_HAVE_ERFCINVF

#ifdef __CUDACC__
#include <curand_kernel.h>
#else
/// For 0 < y <= 1. The logarithm of erfc is concave, so Newton's method falls straight to the root.
static inline double acc2cuda_erfcinv(double y) {
  double x = __builtin_sqrt(-__builtin_log(y));
  for (int step = 0; step < 8; ++step) {
    const double value = __builtin_erfc(x);
    x += __builtin_log(value / y) * value * __builtin_exp(x * x) / 1.1283791670955126;
  }
  return x;
}
#define erfcinv acc2cuda_erfcinv
#define erfcinvf(y) static_cast<float>(acc2cuda_erfcinv(y))
#include <curand_kernel.h>
#undef erfcinv
#undef erfcinvf
#endif

#endif // ACC2CUDA_CURAND_FOR_BOTH_H
