// Hides from nvcc's optimiser how a subscript was computed.
//
// A distance between pointers is a shift to the right, which the optimiser merges into the shifts
// to the left that narrow it to an int. ptxas 13 then adds up those shifts, and takes any two whose
// sums reach 32 for the same: `a[c + k]` and `a[c + 2 * k]` become one element.
//
// In `a[u + (i + 3) + 2]` with an unsigned `u`, nvcc 13 can move the constants into the address and
// widen `u + i` as if it had not wrapped, which for a negative `i` is 4 Gi elements too far.
// It does so where it knows the ranges of the terms.

#ifndef ACC2CUDA_DEVICE_OPAQUE_H
#define ACC2CUDA_DEVICE_OPAQUE_H

#include "traits.h"

namespace acc2cuda {
namespace detail {

ACC2CUDA_INLINE long hide(long value) {
#ifdef ACC2CUDA_ARCH
  asm("" : "+l"(value));
#endif
  return value;
}

ACC2CUDA_INLINE unsigned hide(unsigned value) {
#ifdef ACC2CUDA_ARCH
  // A constant must stay one, or a thread's array would leave its registers, and nvcc has no
  // __builtin_constant_p. So this adds a hidden zero, times a factor that nvcc can work out only
  // for a constant, and that is 0 for every small one. ptxas sees the zero and drops it all.
  // A choice between two values would not do: nvcc can give each a path of its own.
  unsigned zero = 0;
  asm("" : "+r"(zero));
  return value + zero * (__clz((value + 1) * 2654435761U) >> 4);
#else
  return value;
#endif
}

} // namespace detail

#if defined(__clang__) || __GNUC__ >= 9
ACC2CUDA_INLINE constexpr long opaque(long distance) {
  return __builtin_is_constant_evaluated() ? distance : detail::hide(distance);
}

ACC2CUDA_INLINE constexpr unsigned opaque(unsigned sum) {
  return __builtin_is_constant_evaluated() ? sum : detail::hide(sum);
}
#elif defined(ACC2CUDA_ARCH)
// With GCC 8, nvcc has no way to tell a constant expression.
ACC2CUDA_INLINE long opaque(long distance) { return detail::hide(distance); }
ACC2CUDA_INLINE unsigned opaque(unsigned sum) { return detail::hide(sum); }
#endif

/// The same text of a template may have other types.
template <class Value> ACC2CUDA_INLINE constexpr Value opaque(Value other) { return other; }

/// The user's `asm volatile("" ::: "memory")`.
ACC2CUDA_INLINE void optimiser_barrier() { asm volatile("" ::: "memory"); }

/// The user's `asm("" : "+r"(value))`. It can change a result only by keeping floating-point
/// operations from being fused or rearranged; ptxas too leaves a volatile value alone.
template <class Value> ACC2CUDA_INLINE void conceal(Value & /*value*/) {}

ACC2CUDA_INLINE void conceal(float &value) {
  volatile float stored = value;
  value = stored;
}

ACC2CUDA_INLINE void conceal(double &value) {
  volatile double stored = value;
  value = stored;
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_OPAQUE_H
