// A long double as the host stores and computes it.
//
// Device code must never reach such data through the built-in type. nvcc computes it as a double,
// reports its size as 16, yet steps through arrays by 8 and moves the members that follow it.

#ifndef ACC2CUDA_DEVICE_LONG_DOUBLE_H
#define ACC2CUDA_DEVICE_LONG_DOUBLE_H

#include "math.h"
#include "x87.h"

// A constant, by the bits that its text comes to. The second is for code that the host runs too.
#define ACC2CUDA_LONG_DOUBLE(significand, top, ...) ::acc2cuda::LongDouble(significand, top)
#ifdef __CUDA_ARCH__
#define ACC2CUDA_PORTABLE_LONG_DOUBLE ACC2CUDA_LONG_DOUBLE
#else
#define ACC2CUDA_PORTABLE_LONG_DOUBLE(significand, top, ...) (__VA_ARGS__)
#endif

// For what takes the built-in type. nvcc then refuses device code that would use it.
#ifdef __CUDA_ARCH__
#define ACC2CUDA_HOST_ONLY inline
#else
#define ACC2CUDA_HOST_ONLY ACC2CUDA_INLINE
#endif

namespace acc2cuda {

class LongDouble;

namespace detail {

template <> struct IsFloating<LongDouble> : Yes {};

template <class Value> struct IsLongDouble : Same<Plain<Value>, LongDouble> {};

/// A built-in type of number.
template <class Value>
struct IsArithmetic
    : Flag<(IsInteger<Value>::value || IsFloating<Value>::value) && !IsLongDouble<Value>::value> {};

template <class Value>
struct IsReal : Flag<IsArithmetic<Plain<Value>>::value || IsLongDouble<Value>::value> {};

/// Result, if C would convert both operands to long double and one is a LongDouble.
template <class Left, class Right, class Result>
using IfLong = When<(IsLongDouble<Left>::value || IsLongDouble<Right>::value) &&
                        IsReal<Left>::value && IsReal<Right>::value,
                    Result>;

/// Between a built-in type and the x87's format.
template <class Value> struct Conversion {
  ACC2CUDA_INLINE static x87::Number from(Value value) {
    return x87::from_integer(static_cast<Promoted<Value>>(value));
  }
  ACC2CUDA_INLINE static Value to(x87::Number x) { return static_cast<Value>(x87::to_integer(x)); }
};

template <> struct Conversion<bool> : Conversion<int> {
  ACC2CUDA_INLINE static bool to(x87::Number x) { return !x.is_zero(); }
};

template <class Real> struct FloatingConversion {
  ACC2CUDA_INLINE static x87::Number from(Real value) { return x87::widen(value); }
  ACC2CUDA_INLINE static Real to(x87::Number x) { return x87::narrow<Real>(x); }
};
template <> struct Conversion<float> : FloatingConversion<float> {};
template <> struct Conversion<double> : FloatingConversion<double> {};

template <class Value>
using IfNarrower = When<IsArithmetic<Value>::value && !Same<Value, long double>::value, int>;

} // namespace detail

class __attribute__((may_alias, aligned(16))) LongDouble {
public:
  LongDouble() = default;
  ACC2CUDA_INLINE constexpr LongDouble(detail::Wide significand, unsigned top)
      : significand_(significand), top_(top) {}
  ACC2CUDA_INLINE explicit constexpr LongDouble(x87::Number x) : LongDouble(x.significand, x.top) {}

  template <class Value, detail::IfNarrower<Value> = 0>
  ACC2CUDA_INLINE LongDouble(Value value) : LongDouble(detail::Conversion<Value>::from(value)) {}

  template <class Value, detail::IfNarrower<Value> = 0> ACC2CUDA_INLINE operator Value() const {
    return detail::Conversion<Value>::to(number());
  }

  ACC2CUDA_HOST_ONLY LongDouble(long double value) : significand_(), top_() {
    __builtin_memcpy(static_cast<void *>(this), &value, 10);
  }

  ACC2CUDA_HOST_ONLY operator long double() const {
    long double value = 0;
    __builtin_memcpy(&value, this, 10);
    return value;
  }

  // Templates, so that the class is still trivial to copy.
  template <class Self, detail::When<detail::Same<Self, LongDouble>::value, int> = 0>
  ACC2CUDA_INLINE LongDouble(const volatile Self &other)
      : significand_(other.significand_), top_(other.top_) {}

  // NOLINTNEXTLINE(misc-unconventional-assign-operator): reading a volatile result is an access.
  template <class = void> ACC2CUDA_INLINE void operator=(LongDouble other) volatile {
    significand_ = other.significand_;
    top_ = other.top_;
  }

  template <class Value, detail::When<detail::IsArithmetic<Value>::value, int> = 0>
  ACC2CUDA_INLINE operator Value() const volatile {
    return LongDouble(significand_, top_ & 0xffff);
  }

  ACC2CUDA_INLINE constexpr x87::Number number() const {
    return {significand_, static_cast<unsigned>(top_ & 0xffff)};
  }

  ACC2CUDA_INLINE constexpr LongDouble operator+() const { return *this; }
  ACC2CUDA_INLINE constexpr LongDouble operator-() const {
    return {significand_, number().top ^ x87::SignBit};
  }

private:
  detail::Wide significand_;
  /// All but the low 16 bits are padding.
  detail::Wide top_;
};

namespace detail {

template <class Value> ACC2CUDA_INLINE x87::Number number_of(Value value) {
  return LongDouble(value).number();
}

template <class Value>
struct StandIn<Value, When<Same<Value, long double>::value>> : Is<LongDouble> {
#ifndef __x86_64__
  static_assert(sizeof(Value) == 0, "long double in device code needs an x86-64 host; use double");
#endif
};

template <> struct IsAggregate<LongDouble> : No {};

} // namespace detail

#define ACC2CUDA_ARITHMETIC(symbol, compound, function)                                            \
  template <class Left, class Right>                                                               \
  ACC2CUDA_INLINE detail::IfLong<Left, Right, LongDouble> operator symbol(Left left,               \
                                                                          Right right) {           \
    return LongDouble(x87::function(detail::number_of(left), detail::number_of(right)));           \
  }                                                                                                \
  template <class Left, class Right>                                                               \
  ACC2CUDA_INLINE detail::IfLong<Left, Right, Left &> operator compound(Left &left, Right right) { \
    left = static_cast<detail::Plain<Left>>(left symbol right);                                    \
    return left;                                                                                   \
  }
ACC2CUDA_ARITHMETIC(+, +=, add)
ACC2CUDA_ARITHMETIC(-, -=, subtract)
ACC2CUDA_ARITHMETIC(*, *=, multiply)
ACC2CUDA_ARITHMETIC(/, /=, divide)
#undef ACC2CUDA_ARITHMETIC

#define ACC2CUDA_COMPARISON(symbol, test)                                                          \
  template <class Left, class Right>                                                               \
  ACC2CUDA_INLINE detail::IfLong<Left, Right, bool> operator symbol(Left left, Right right) {      \
    const x87::Number a = detail::number_of(left);                                                 \
    const x87::Number b = detail::number_of(right);                                                \
    return test;                                                                                   \
  }
ACC2CUDA_COMPARISON(==, x87::is_equal(a, b))
ACC2CUDA_COMPARISON(!=, !x87::is_equal(a, b))
ACC2CUDA_COMPARISON(<, x87::is_less(a, b))
ACC2CUDA_COMPARISON(>, x87::is_less(b, a))
ACC2CUDA_COMPARISON(<=, x87::is_less(a, b) || x87::is_equal(a, b))
ACC2CUDA_COMPARISON(>=, x87::is_less(b, a) || x87::is_equal(a, b))
#undef ACC2CUDA_COMPARISON

#define ACC2CUDA_STEP(symbol, step)                                                                \
  template <class Value>                                                                           \
  ACC2CUDA_INLINE detail::IfLong<Value, int, Value &> operator symbol(Value &x) {                  \
    return x += (step);                                                                            \
  }                                                                                                \
  template <class Value>                                                                           \
  ACC2CUDA_INLINE detail::IfLong<Value, int, LongDouble> operator symbol(Value &x, int) {          \
    const LongDouble before = x;                                                                   \
    x += (step);                                                                                   \
    return before;                                                                                 \
  }
ACC2CUDA_STEP(++, 1)
ACC2CUDA_STEP(--, -1)
#undef ACC2CUDA_STEP

namespace math {
ACC2CUDA_INLINE LongDouble fabs(LongDouble x) { return LongDouble(x.number().with_sign(false)); }
ACC2CUDA_INLINE LongDouble copysign(LongDouble x, LongDouble sign) {
  return LongDouble(x.number().with_sign(sign.number().is_negative()));
}
} // namespace math

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_LONG_DOUBLE_H
