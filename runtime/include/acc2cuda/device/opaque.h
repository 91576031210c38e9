// Hides from nvcc's optimiser how the distance between two pointers was computed.
//
// A distance is a shift to the right, which the optimiser merges into the shifts to the left that
// narrow it to an int. ptxas 13 then adds up those shifts, and takes any two whose sums reach 32 for
// the same: `a[c + k]` and `a[c + 2 * k]` become one element.

#ifndef ACC2CUDA_DEVICE_OPAQUE_H
#define ACC2CUDA_DEVICE_OPAQUE_H

#include "traits.h"

namespace acc2cuda {
namespace detail {

ACC2CUDA_INLINE long hide(long value) {
#ifdef __CUDA_ARCH__
  asm("" : "+l"(value));
#endif
  return value;
}

} // namespace detail

ACC2CUDA_INLINE constexpr long opaque(long distance) {
  return __builtin_is_constant_evaluated() ? distance : detail::hide(distance);
}

/// The same text of a template may subtract other things.
template <class Value> ACC2CUDA_INLINE constexpr Value opaque(Value difference) {
  return difference;
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_OPAQUE_H
