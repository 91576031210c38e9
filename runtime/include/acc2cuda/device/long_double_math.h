// The library's functions of long double that have one right result, which is then the host's, and
// what the translator writes around such values. Only a file that uses the type includes this.

#ifndef ACC2CUDA_DEVICE_LONG_DOUBLE_MATH_H
#define ACC2CUDA_DEVICE_LONG_DOUBLE_MATH_H

#include "language.h"

// While nvcc compiles for the device it reads the host's code too, and there routines take and give
// LongDouble. These go around the host's calls of them and their arguments, and change no result.
#ifdef __CUDA_ARCH__
#define ACC2CUDA_FROM_ROUTINE(...) ::acc2cuda::detail::from_routine(__VA_ARGS__)
#define ACC2CUDA_TO_ROUTINE(...) ::acc2cuda::detail::to_routine(__VA_ARGS__)
#else
#define ACC2CUDA_FROM_ROUTINE(...) __VA_ARGS__
#define ACC2CUDA_TO_ROUTINE(...) __VA_ARGS__
#endif

namespace acc2cuda {
namespace x87 {

ACC2CUDA_OUT_OF_LINE Number square_root(Number x) {
  if (x.is_nan())
    return propagate(x, x);
  if (x.is_zero() || (x.is_infinite() && !x.is_negative()))
    return x;
  if (x.is_negative())
    return invalid();
  const Normalised normal(x);
  const int shift = normal.scale % 2 == 0 ? 64 : 63;
  const Wider square = Wider(normal.significand) << shift;
  Wide root = 0;
  for (Wide bit = LeadingBit; bit != 0; bit >>= 1)
    if (Wider(root | bit) * (root | bit) <= square)
      root |= bit;
  // A root never lies halfway between two integers.
  const bool rounds_up = square - Wider(root) * root > root;
  return nearest(false, Wider(root) + (rounds_up ? 1 : 0), (normal.scale - shift) / 2);
}

enum class Rounding : unsigned char { Down, Up, TowardsZero, HalfAway, HalfEven };

ACC2CUDA_FUNCTION Number to_whole(Number x, Rounding way) {
  if (x.scale() >= 0)
    return x.is_nan() ? propagate(x, x) : x;
  const int shift = x.scale() < -65 ? 65 : -x.scale();
  if (way == Rounding::HalfEven)
    return nearest(x.is_negative(), shift_rounding(x.significand, shift), 0);
  const Wider one = Wider(1) << shift;
  const bool grows = way == (x.is_negative() ? Rounding::Down : Rounding::Up);
  const Wider added = way == Rounding::HalfAway ? one / 2 : grows ? one - 1 : 0;
  return nearest(x.is_negative(), (x.significand + added) >> shift, 0);
}

ACC2CUDA_FUNCTION Number scaled(Number x, long power) {
  if (!x.is_finite())
    return x.is_nan() ? propagate(x, x) : x;
  const long limit = 4L * Bias;
  const auto bounded = static_cast<int>(power < -limit ? -limit : power > limit ? limit : power);
  return nearest(x.is_negative(), x.significand, x.scale() + bounded);
}

/// What is left of `a` after whole multiples of `b`, with the sign of `a`.
ACC2CUDA_OUT_OF_LINE Number leftover(Number a, Number b) {
  if (a.is_nan() || b.is_nan())
    return propagate(a, b);
  if (!a.is_finite() || b.is_zero())
    return invalid();
  if (a.rank() < b.rank())
    return a;
  Wider rest = a.significand % b.significand;
  for (int distance = a.scale() - b.scale(); distance > 0; distance -= 64)
    rest = (rest << (distance < 64 ? distance : 64)) % b.significand;
  return nearest(a.is_negative(), rest, b.scale());
}

} // namespace x87

namespace c {

ACC2CUDA_INLINE LongDouble fabsl(LongDouble x) { return math::fabs(x); }
ACC2CUDA_INLINE LongDouble sqrtl(LongDouble x) { return LongDouble(x87::square_root(x.number())); }

#define ACC2CUDA_ROUNDING(Result, name, way)                                                       \
  ACC2CUDA_INLINE Result name(LongDouble x) {                                                      \
    return LongDouble(x87::to_whole(x.number(), x87::Rounding::way));                              \
  }
ACC2CUDA_ROUNDING(LongDouble, floorl, Down)
ACC2CUDA_ROUNDING(LongDouble, ceill, Up)
ACC2CUDA_ROUNDING(LongDouble, truncl, TowardsZero)
ACC2CUDA_ROUNDING(LongDouble, roundl, HalfAway)
ACC2CUDA_ROUNDING(long, lroundl, HalfAway)
ACC2CUDA_ROUNDING(long long, llroundl, HalfAway)
ACC2CUDA_ROUNDING(LongDouble, rintl, HalfEven)
ACC2CUDA_ROUNDING(LongDouble, nearbyintl, HalfEven)
ACC2CUDA_ROUNDING(long, lrintl, HalfEven)
ACC2CUDA_ROUNDING(long long, llrintl, HalfEven)
#undef ACC2CUDA_ROUNDING

ACC2CUDA_INLINE LongDouble copysignl(LongDouble x, LongDouble sign) {
  return math::copysign(x, sign);
}
ACC2CUDA_INLINE LongDouble fmaxl(LongDouble x, LongDouble y) {
  return x.number().is_nan() || y > x ? y : x;
}
ACC2CUDA_INLINE LongDouble fminl(LongDouble x, LongDouble y) {
  return x.number().is_nan() || y < x ? y : x;
}
ACC2CUDA_INLINE LongDouble fdiml(LongDouble x, LongDouble y) {
  return x <= y ? LongDouble(0) : x - y;
}
ACC2CUDA_INLINE LongDouble fmodl(LongDouble x, LongDouble y) {
  return LongDouble(x87::leftover(x.number(), y.number()));
}
ACC2CUDA_INLINE LongDouble scalblnl(LongDouble x, long power) {
  return LongDouble(x87::scaled(x.number(), power));
}
ACC2CUDA_INLINE LongDouble scalbnl(LongDouble x, int power) { return scalblnl(x, power); }
ACC2CUDA_INLINE LongDouble ldexpl(LongDouble x, int power) { return scalblnl(x, power); }

ACC2CUDA_FUNCTION LongDouble frexpl(LongDouble x, int *power) {
  const x87::Number number = x.number();
  *power = number.is_finite() && !number.is_zero() ? x87::Normalised(number).scale + 64 : 0;
  return scalblnl(x, -*power);
}

template <class Real> ACC2CUDA_FUNCTION LongDouble modfl(LongDouble x, Real *whole) {
  *whole = truncl(x);
  return copysignl(x.number().is_infinite() ? LongDouble(0) : x - *whole, x);
}

} // namespace c

// C++'s overloads. A template's text may call them with other types too, so they join the
// library's.
#define ACC2CUDA_OVERLOAD(name, function)                                                          \
  namespace acc2cuda {                                                                             \
  template <class Value, detail::IfLong<Value, int, int> = 0>                                      \
  ACC2CUDA_INLINE auto name(Value x) -> decltype(c::function(x)) {                                 \
    return c::function(x);                                                                         \
  }                                                                                                \
  }                                                                                                \
  ACC2CUDA_JOIN_LIBRARY(name)
#define ACC2CUDA_OVERLOAD_OF_TWO(name)                                                             \
  namespace acc2cuda {                                                                             \
  template <class One, class Other,                                                                \
            detail::When<detail::IsLongDouble<One>::value || detail::IsLongDouble<Other>::value,   \
                         int> = 0>                                                                 \
  ACC2CUDA_INLINE LongDouble name(One x, Other y) {                                                \
    return c::name##l(x, y);                                                                       \
  }                                                                                                \
  }                                                                                                \
  ACC2CUDA_JOIN_LIBRARY(name)
#define ACC2CUDA_JOIN_LIBRARY(name)                                                                \
  using acc2cuda::name;                                                                            \
  namespace std {                                                                                  \
  using acc2cuda::name;                                                                            \
  }

namespace detail {

template <class Value> Value from_routine(Value value) { return value; }
inline long double from_routine(LongDouble value) { return value; }

template <class Value> Lowered<Value> &&to_routine(Value &&value) {
  return reinterpret_cast<Lowered<Value> &&>(value);
}

} // namespace detail

// These take any type, as a template needs, and leave all but a long double as it is.

/// A long double of either kind as a LongDouble, so that one call's arguments agree.
template <class Value> ACC2CUDA_INLINE Value computed(const Value &value) { return value; }
#ifndef __CUDA_ARCH__
ACC2CUDA_INLINE LongDouble computed(const long double &value) { return value; }
#endif

/// A double of the same class and sign, for isnan and its relatives.
template <class Value> ACC2CUDA_INLINE Value classified(Value value) { return value; }
ACC2CUDA_FUNCTION double classified(LongDouble value) {
  const x87::Number x = value.number();
  if (!x.is_finite() || x.is_zero())
    return value;
  return (x.is_negative() ? -1 : 1) * (x.exponent() == 0 ? 1e-310 : 1);
}

/// A branch of `?:`, to which the other converts, and which converts to nothing.
struct Branch {
  LongDouble value;

  template <class Value> ACC2CUDA_INLINE Branch(Value given) : value(given) {}
};

template <class Value>
ACC2CUDA_INLINE detail::Choose<detail::IsLongDouble<typename detail::StandIn<Value>::Type>::value,
                               Branch, Value>
branch(Value value) {
  return value;
}

/// Goes around such a `?:`.
template <class Value> ACC2CUDA_INLINE Value chosen(Value value) { return value; }
ACC2CUDA_INLINE LongDouble chosen(Branch taken) { return taken.value; }

} // namespace acc2cuda

ACC2CUDA_OVERLOAD(abs, fabsl)
ACC2CUDA_OVERLOAD(ceil, ceill)
ACC2CUDA_OVERLOAD(fabs, fabsl)
ACC2CUDA_OVERLOAD(floor, floorl)
ACC2CUDA_OVERLOAD(llrint, llrintl)
ACC2CUDA_OVERLOAD(llround, llroundl)
ACC2CUDA_OVERLOAD(lrint, lrintl)
ACC2CUDA_OVERLOAD(lround, lroundl)
ACC2CUDA_OVERLOAD(nearbyint, nearbyintl)
ACC2CUDA_OVERLOAD(rint, rintl)
ACC2CUDA_OVERLOAD(round, roundl)
ACC2CUDA_OVERLOAD(sqrt, sqrtl)
ACC2CUDA_OVERLOAD(trunc, truncl)
ACC2CUDA_OVERLOAD_OF_TWO(copysign)
ACC2CUDA_OVERLOAD_OF_TWO(fdim)
ACC2CUDA_OVERLOAD_OF_TWO(fmax)
ACC2CUDA_OVERLOAD_OF_TWO(fmin)
ACC2CUDA_OVERLOAD_OF_TWO(fmod)
ACC2CUDA_OVERLOAD_OF_TWO(frexp)
ACC2CUDA_OVERLOAD_OF_TWO(ldexp)
ACC2CUDA_OVERLOAD_OF_TWO(modf)
ACC2CUDA_OVERLOAD_OF_TWO(scalbln)
ACC2CUDA_OVERLOAD_OF_TWO(scalbn)

#undef ACC2CUDA_JOIN_LIBRARY
#undef ACC2CUDA_OVERLOAD_OF_TWO
#undef ACC2CUDA_OVERLOAD

// Without these, the library would take a LongDouble for a class whose limits are all zero.
namespace std {

template <class> struct numeric_limits;
template <class> struct is_floating_point;

template <> struct is_floating_point<acc2cuda::LongDouble> {
  using type = is_floating_point;
  static constexpr bool value = true;
};

// NOLINTBEGIN(readability-identifier-naming): the standard chose these names.
template <> struct numeric_limits<acc2cuda::LongDouble> {
  static constexpr bool is_specialized = true, is_signed = true, is_bounded = true,
                        is_iec559 = true, has_infinity = true, has_quiet_NaN = true;
  static constexpr bool is_integer = false, is_exact = false, is_modulo = false;
  static constexpr int radix = 2, digits = 64, digits10 = 18, max_digits10 = 21,
                       min_exponent = -16381, max_exponent = 16384, min_exponent10 = -4931,
                       max_exponent10 = 4932;

#define ACC2CUDA_EXTREME(name, significand, top)                                                   \
  ACC2CUDA_INLINE static constexpr acc2cuda::LongDouble name() { return {significand, top}; }
  ACC2CUDA_EXTREME(denorm_min, 1, 0)
  ACC2CUDA_EXTREME(min, 1ULL << 63, 1)
  ACC2CUDA_EXTREME(epsilon, 1ULL << 63, 0x3fc0)
  ACC2CUDA_EXTREME(round_error, 1ULL << 63, 0x3ffe)
  ACC2CUDA_EXTREME(max, ~0ULL, 0x7ffe)
  ACC2CUDA_EXTREME(lowest, ~0ULL, 0xfffe)
  ACC2CUDA_EXTREME(infinity, 1ULL << 63, 0x7fff)
  ACC2CUDA_EXTREME(quiet_NaN, 3ULL << 62, 0x7fff)
#undef ACC2CUDA_EXTREME
};
// NOLINTEND(readability-identifier-naming)

} // namespace std

#endif // ACC2CUDA_DEVICE_LONG_DOUBLE_MATH_H
