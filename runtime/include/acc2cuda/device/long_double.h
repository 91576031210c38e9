// A long double as the host stores it, computed as a double.
//
// Device code must never reach such data through the built-in type. nvcc reports its size as 16,
// yet steps through arrays by 8 and moves the members that follow it in a struct.

#ifndef ACC2CUDA_DEVICE_LONG_DOUBLE_H
#define ACC2CUDA_DEVICE_LONG_DOUBLE_H

#include "math.h"

namespace acc2cuda {

/// The x87 format: a significand with its leading bit spelt out, a 15-bit exponent and a sign.
class __attribute__((may_alias, aligned(16))) LongDouble {
public:
  LongDouble() = default;

  ACC2CUDA_INLINE LongDouble(double value) {
    // Scaling turns a subnormal double into a normal one, as it is in this format.
    const bool tiny = value != 0 && math::fabs(value) < 1e-300;
    const auto bits = detail::bit_cast<detail::Wide>(tiny ? value * (1 << 30) * (1 << 30) : value);
    const detail::Wide exponent = bits >> 52 & 0x7ff;
    significand_ = exponent == 0 ? 0 : bits << 11 | 1ULL << 63;
    high_ = bits >> 63 << 15;
    if (exponent == 0x7ff)
      high_ |= Special;
    else if (exponent != 0)
      high_ |= exponent + (Bias - 1023) - (tiny ? 60 : 0);
  }

  ACC2CUDA_INLINE operator double() const {
    const auto exponent = static_cast<int>(high_ & Special);
    const double magnitude =
        exponent != Special ? math::ldexp(static_cast<double>(significand_), exponent - Bias - 63)
        : significand_ << 1 == 0 ? __builtin_huge_val()
                                 : detail::bit_cast<double>(0x7ff8ULL << 48);
    return (high_ & 0x8000) != 0 ? -magnitude : magnitude;
  }

  ACC2CUDA_INLINE LongDouble &operator+=(double other) { return *this = *this + other; }
  ACC2CUDA_INLINE LongDouble &operator-=(double other) { return *this = *this - other; }
  ACC2CUDA_INLINE LongDouble &operator*=(double other) { return *this = *this * other; }
  ACC2CUDA_INLINE LongDouble &operator/=(double other) { return *this = *this / other; }
  ACC2CUDA_INLINE LongDouble &operator++() { return *this += 1; }
  ACC2CUDA_INLINE LongDouble &operator--() { return *this -= 1; }

  ACC2CUDA_INLINE LongDouble operator++(int) {
    const LongDouble before = *this;
    ++*this;
    return before;
  }

  ACC2CUDA_INLINE LongDouble operator--(int) {
    const LongDouble before = *this;
    --*this;
    return before;
  }

private:
  enum { Bias = 16383, Special = 0x7fff };

  detail::Wide significand_;
  /// The sign and exponent are the low 16 bits; the rest is padding.
  detail::Wide high_;
};

namespace detail {

template <class Value>
struct StandIn<Value, When<Same<Value, long double>::value>> : Is<LongDouble> {
#ifndef __x86_64__
  static_assert(sizeof(Value) == 0, "long double in device code needs an x86-64 host; use double");
#endif
};

template <> struct IsAggregate<LongDouble> : No {};

} // namespace detail
} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_LONG_DOUBLE_H
