// Arithmetic in the x87's 80-bit format, in software. Every result is the x87's, to the bit.

#ifndef ACC2CUDA_DEVICE_X87_H
#define ACC2CUDA_DEVICE_X87_H

#include "traits.h"

namespace acc2cuda { // NOLINT(modernize-concat-nested-namespaces): this is C++11.
namespace x87 {

using detail::Wide;
__extension__ typedef unsigned __int128 Wider;

constexpr Wide LeadingBit = 1ULL << 63;
constexpr Wide QuietBit = 1ULL << 62;
constexpr int Bias = 16383;
constexpr unsigned Special = 0x7fff;
constexpr unsigned SignBit = 0x8000;

struct Number {
  /// With its leading bit spelt out.
  Wide significand;
  /// The sign, and 15 bits of exponent.
  unsigned top;

  ACC2CUDA_INLINE bool is_negative() const { return (top & SignBit) != 0; }
  ACC2CUDA_INLINE unsigned exponent() const { return top & Special; }
  ACC2CUDA_INLINE bool is_finite() const { return exponent() != Special; }
  ACC2CUDA_INLINE bool is_infinite() const { return !is_finite() && significand == LeadingBit; }
  ACC2CUDA_INLINE bool is_nan() const { return !is_finite() && significand != LeadingBit; }
  ACC2CUDA_INLINE bool is_zero() const { return is_finite() && significand == 0; }
  /// The power of two by which a finite number's significand is multiplied.
  ACC2CUDA_INLINE int scale() const {
    return static_cast<int>(exponent() == 0 ? 1 : exponent()) - Bias - 63;
  }
  /// Rises with the absolute value.
  ACC2CUDA_INLINE Wider rank() const { return Wider(exponent()) << 64 | significand; }
  ACC2CUDA_INLINE Number with_sign(bool negative) const {
    return {significand, exponent() | (negative ? SignBit : 0)};
  }
};

ACC2CUDA_INLINE Number zero(bool negative) { return Number{0, 0}.with_sign(negative); }
ACC2CUDA_INLINE Number infinity(bool negative) {
  return Number{LeadingBit, Special}.with_sign(negative);
}
/// What an operation such as 0 / 0 gives.
ACC2CUDA_INLINE Number invalid() { return {LeadingBit | QuietBit, SignBit | Special}; }

/// The result where either operand is a NaN: the larger of two, and then the positive one.
ACC2CUDA_INLINE Number propagate(Number a, Number b) {
  const bool first =
      !b.is_nan() || (a.is_nan() && (a.significand != b.significand ? a.significand > b.significand
                                                                    : b.is_negative()));
  return {(first ? a : b).significand | QuietBit, (first ? a : b).top};
}

ACC2CUDA_INLINE int bit_width(Wide bits) {
#ifdef ACC2CUDA_ARCH
  return 64 - __clzll(static_cast<long long>(bits));
#else
  return bits == 0 ? 0 : 64 - __builtin_clzll(bits);
#endif
}

ACC2CUDA_INLINE int bit_width(Wider bits) {
  const auto high = static_cast<Wide>(bits >> 64);
  return high != 0 ? 64 + bit_width(high) : bit_width(static_cast<Wide>(bits));
}

/// `bits` divided by 2 to the `shift`, to the nearest integer and at a tie to the even one.
ACC2CUDA_INLINE Wider shift_rounding(Wider bits, int shift) {
  if (shift <= 0)
    return bits << -shift;
  if (shift > 128)
    return 0;
  const Wider half = Wider(1) << (shift - 1);
  const Wider rest = bits & (2 * half - 1);
  const Wider whole = bits >> (shift - 1) >> 1;
  return whole + (rest > half || (rest == half && (whole & 1) != 0) ? 1 : 0);
}

/// `bits` times 2 to the `scale`, in a format of so many digits with such a bias, without a sign.
ACC2CUDA_INLINE Number round_to(int digits, int bias, Wider bits, int scale) {
  if (bits == 0)
    return {0, 0};
  const int leading = scale + bit_width(bits) - 1;
  int exponent = leading > -bias ? leading + bias : 1;
  Wider rounded = shift_rounding(bits, exponent - bias - (digits - 1) - scale);
  if (rounded >> digits != 0) {
    rounded >>= 1;
    ++exponent;
  }
  if (exponent > 2 * bias)
    return {1ULL << (digits - 1), static_cast<unsigned>(2 * bias + 1)};
  return {static_cast<Wide>(rounded),
          rounded >> (digits - 1) != 0 ? static_cast<unsigned>(exponent) : 0};
}

ACC2CUDA_OUT_OF_LINE Number nearest(bool negative, Wider bits, int scale) {
  return round_to(64, Bias, bits, scale).with_sign(negative);
}

/// A finite number other than zero, with its leading bit set even if it is subnormal.
struct Normalised {
  Wide significand;
  int scale;

  ACC2CUDA_INLINE explicit Normalised(Number x)
      : significand(x.significand << (64 - bit_width(x.significand))),
        scale(x.scale() - (64 - bit_width(x.significand))) {}
};

/// The layout of a float or a double.
template <class Real> struct Format {
  using Bits = detail::UnsignedOf<sizeof(Real)>;
  static constexpr int digits = sizeof(Real) == 4 ? 24 : 53;
  static constexpr int bias = sizeof(Real) == 4 ? 127 : 1023;
  static constexpr int sign = 8 * sizeof(Real) - 1;
  static constexpr Wide leading_bit = 1ULL << (digits - 1);
  static constexpr Wide special = 2 * bias + 1;
};

template <class Real> ACC2CUDA_FUNCTION Number widen(Real value) {
  using Narrow = Format<Real>;
  const Wide bits = detail::bit_cast<typename Narrow::Bits>(value);
  const bool negative = bits >> Narrow::sign != 0;
  const Wide exponent = bits >> (Narrow::digits - 1) & Narrow::special;
  const Wide fraction = bits & (Narrow::leading_bit - 1);
  if (exponent == 0)
    return nearest(negative, fraction, 2 - Narrow::bias - Narrow::digits);
  const Wide significand = LeadingBit | fraction << (64 - Narrow::digits);
  if (exponent == Narrow::special)
    return Number{significand | (fraction != 0 ? QuietBit : 0), Special}.with_sign(negative);
  return Number{significand, static_cast<unsigned>(exponent + Bias - Narrow::bias)}.with_sign(
      negative);
}

/// Inline, so that a constant such as `Real(0.1L)` costs nothing.
template <class Real> ACC2CUDA_INLINE Real narrow(Number x) {
  using Narrow = Format<Real>;
  const Number size =
      x.is_finite() ? round_to(Narrow::digits, Narrow::bias, x.significand, x.scale())
                    : Number{(x.significand | (x.is_nan() ? QuietBit : 0)) >> (64 - Narrow::digits),
                             Narrow::special};
  return detail::bit_cast<Real>(static_cast<typename Narrow::Bits>(
      Wide(x.is_negative()) << Narrow::sign | Wide(size.top) << (Narrow::digits - 1) |
      (size.significand & (Narrow::leading_bit - 1))));
}

template <class Integer> ACC2CUDA_FUNCTION Number from_integer(Integer value) {
  const bool negative = !(value > 0) && value != 0;
  return nearest(negative, negative ? 0 - static_cast<Wider>(value) : static_cast<Wider>(value), 0);
}

/// Towards zero, in two's complement. C leaves the result undefined for a type that cannot hold it.
ACC2CUDA_FUNCTION Wider to_integer(Number x) {
  if (x.scale() > 64)
    return LeadingBit;
  const Wider size = x.scale() >= 0    ? Wider(x.significand) << x.scale()
                     : x.scale() > -64 ? x.significand >> -x.scale()
                                       : 0;
  return x.is_negative() ? 0 - size : size;
}

ACC2CUDA_OUT_OF_LINE Number add(Number a, Number b) {
  if (a.is_nan() || b.is_nan())
    return propagate(a, b);
  const Number large = a.rank() >= b.rank() ? a : b;
  const Number small = a.rank() >= b.rank() ? b : a;
  const bool subtracts = a.is_negative() != b.is_negative();
  if (subtracts && a.rank() == b.rank())
    return a.is_finite() ? zero(false) : invalid();
  if (!large.is_finite())
    return large;
  const int distance = large.scale() - small.scale();
  if (distance > 66)
    return large;
  // The last bit stands for all that is shifted out, which is enough to round by.
  const Wider whole = Wider(small.significand) << 63;
  const Wider aligned = whole >> distance | (whole >> distance << distance != whole ? 1 : 0);
  const Wider base = Wider(large.significand) << 63;
  return nearest(large.is_negative(), subtracts ? base - aligned : base + aligned,
                 large.scale() - 63);
}

ACC2CUDA_INLINE Number subtract(Number a, Number b) {
  return add(a, b.is_nan() ? b : b.with_sign(!b.is_negative()));
}

ACC2CUDA_OUT_OF_LINE Number multiply(Number a, Number b) {
  const bool negative = a.is_negative() != b.is_negative();
  if (a.is_nan() || b.is_nan())
    return propagate(a, b);
  if (!a.is_finite() || !b.is_finite())
    return a.is_zero() || b.is_zero() ? invalid() : infinity(negative);
  return nearest(negative, Wider(a.significand) * b.significand, a.scale() + b.scale());
}

ACC2CUDA_OUT_OF_LINE Number divide(Number a, Number b) {
  const bool negative = a.is_negative() != b.is_negative();
  if (a.is_nan() || b.is_nan())
    return propagate(a, b);
  if ((!a.is_finite() && !b.is_finite()) || (a.is_zero() && b.is_zero()))
    return invalid();
  if (!a.is_finite() || b.is_zero())
    return infinity(negative);
  if (a.is_zero() || !b.is_finite())
    return zero(negative);
  const Normalised above(a);
  const Normalised below(b);
  const Wider dividend = Wider(above.significand) << 64;
  const Wider quotient = dividend / below.significand;
  const Wider twice_rest = 2 * (dividend - quotient * below.significand);
  const unsigned half = twice_rest >= below.significand ? 2 : 0;
  const unsigned sticky = twice_rest != 0 && twice_rest != below.significand ? 1 : 0;
  return nearest(negative, quotient << 2 | half | sticky, above.scale - below.scale - 66);
}

ACC2CUDA_FUNCTION bool is_equal(Number a, Number b) {
  return !a.is_nan() && a.rank() == b.rank() && (a.top == b.top || a.is_zero());
}

ACC2CUDA_FUNCTION bool is_less(Number a, Number b) {
  if (a.is_nan() || b.is_nan() || is_equal(a, b))
    return false;
  return a.is_negative() != b.is_negative() ? a.is_negative()
                                            : (a.rank() < b.rank()) != a.is_negative();
}

} // namespace x87
} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_X87_H
