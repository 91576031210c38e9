// The real functions that complex numbers are built on, without <math.h>.

#ifndef ACC2CUDA_DEVICE_MATH_H
#define ACC2CUDA_DEVICE_MATH_H

#include "traits.h"

#define ACC2CUDA_REAL_FUNCTION(name)                                                               \
  template <class... Rest> ACC2CUDA_INLINE float name(float x, Rest... rest) {                     \
    return ACC2CUDA_LIBC(name##f)(x, rest...);                                                     \
  }                                                                                                \
  template <class... Rest> ACC2CUDA_INLINE double name(double x, Rest... rest) {                   \
    return ACC2CUDA_LIBC(name)(x, rest...);                                                        \
  }

namespace acc2cuda {
namespace math {

ACC2CUDA_REAL_FUNCTION(asinh)
ACC2CUDA_REAL_FUNCTION(atan2)
ACC2CUDA_REAL_FUNCTION(copysign)
ACC2CUDA_REAL_FUNCTION(cos)
ACC2CUDA_REAL_FUNCTION(cosh)
ACC2CUDA_REAL_FUNCTION(exp)
ACC2CUDA_REAL_FUNCTION(fabs)
ACC2CUDA_REAL_FUNCTION(hypot)
ACC2CUDA_REAL_FUNCTION(ldexp)
ACC2CUDA_REAL_FUNCTION(log)
ACC2CUDA_REAL_FUNCTION(log1p)
ACC2CUDA_REAL_FUNCTION(sin)
ACC2CUDA_REAL_FUNCTION(sinh)
ACC2CUDA_REAL_FUNCTION(sqrt)
ACC2CUDA_REAL_FUNCTION(tan)

} // namespace math
} // namespace acc2cuda

#undef ACC2CUDA_REAL_FUNCTION

#endif // ACC2CUDA_DEVICE_MATH_H
