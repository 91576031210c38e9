// C's functions that approximate a long double. Only a file that calls them includes this, and
// Clang compiles it: on a GPU they are in the device's library.

#ifndef ACC2CUDA_DEVICE_LONG_DOUBLE_ELEMENTARY_H
#define ACC2CUDA_DEVICE_LONG_DOUBLE_ELEMENTARY_H

#include "long_double_math.h"

namespace acc2cuda { // NOLINT(modernize-concat-nested-namespaces): this is C++11.
namespace c {

#define ACC2CUDA_OF_ONE(name)                                                                      \
  ACC2CUDA_INLINE LongDouble name(LongDouble x) { return __builtin_##name(x); }
#define ACC2CUDA_OF_TWO(name)                                                                      \
  ACC2CUDA_INLINE LongDouble name(LongDouble x, LongDouble y) { return __builtin_##name(x, y); }
ACC2CUDA_OF_ONE(acosl)
ACC2CUDA_OF_ONE(acoshl)
ACC2CUDA_OF_ONE(asinl)
ACC2CUDA_OF_ONE(asinhl)
ACC2CUDA_OF_ONE(atanl)
ACC2CUDA_OF_ONE(atanhl)
ACC2CUDA_OF_ONE(cbrtl)
ACC2CUDA_OF_ONE(cosl)
ACC2CUDA_OF_ONE(coshl)
ACC2CUDA_OF_ONE(expl)
ACC2CUDA_OF_ONE(exp2l)
ACC2CUDA_OF_ONE(expm1l)
ACC2CUDA_OF_ONE(logl)
ACC2CUDA_OF_ONE(log10l)
ACC2CUDA_OF_ONE(log1pl)
ACC2CUDA_OF_ONE(log2l)
ACC2CUDA_OF_ONE(sinl)
ACC2CUDA_OF_ONE(sinhl)
ACC2CUDA_OF_ONE(tanl)
ACC2CUDA_OF_ONE(tanhl)
ACC2CUDA_OF_TWO(atan2l)
ACC2CUDA_OF_TWO(hypotl)
ACC2CUDA_OF_TWO(powl)
#undef ACC2CUDA_OF_ONE
#undef ACC2CUDA_OF_TWO

} // namespace c
} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_LONG_DOUBLE_ELEMENTARY_H
