// Complex numbers for device code, in place of C's _Complex and of std::complex.

#ifndef ACC2CUDA_DEVICE_COMPLEX_H
#define ACC2CUDA_DEVICE_COMPLEX_H

#include "long_double.h"

namespace acc2cuda {

template <class Part> struct Complex;

namespace detail {

/// libstdc++'s std::complex, known by a member of its own.
template <class Value, class = void> struct IsStdComplex : No {};
template <template <class> class Template, class Part>
struct IsStdComplex<Template<Part>, typename Valid<When<IsFloating<Part>::value>,
                                                   decltype(&Template<Part>::__rep)>::Type>
    : Flag<sizeof(Template<Part>) == 2 * sizeof(Part)> {};

template <template <class> class Template, class Part>
struct StandIn<Template<Part>, When<IsStdComplex<Template<Part>>::value>>
    : Is<Complex<typename StandIn<Part>::Type>> {};

__extension__ typedef __complex__ float NativeFloat;
__extension__ typedef __complex__ double NativeDouble;
__extension__ typedef __complex__ long double NativeLongDouble;
template <> struct StandIn<NativeFloat> : Is<Complex<float>> {};
template <> struct StandIn<NativeDouble> : Is<Complex<double>> {};
template <> struct StandIn<NativeLongDouble> : Is<Complex<LongDouble>> {};

template <class Part> struct IsAggregate<Complex<Part>> : No {};

template <class Value> struct IsComplex : No {};
template <class Part> struct IsComplex<Complex<Part>> : Yes {};

/// A complex type of any kind.
template <class Value> using IsAnyComplex = IsComplex<typename StandIn<Value>::Type>;

template <class Value> struct PartOf : Is<Value> {};
template <class Part> struct PartOf<Complex<Part>> : Is<Part> {};

/// The type in which the parts of a real or complex value are computed.
template <class Value>
using Working = decltype(+some<typename PartOf<typename StandIn<Value>::Type>::Type>());

/// The operands of an operator of Complex: at least one is a Complex, and the other is a number.
template <class Left, class Right,
          bool = (IsComplex<Left>::value && (IsReal<Right>::value || IsAnyComplex<Right>::value)) ||
                 (IsComplex<Right>::value && (IsReal<Left>::value || IsAnyComplex<Left>::value))>
struct Mixed {};

template <class Left, class Right> struct Mixed<Left, Right, true> {
  using Real = decltype(Working<Left>() + Working<Right>());
  using Result = Complex<Real>;

  /// As in C, a real operand stays real.
  using LeftOperand = Choose<IsReal<Left>::value, Real, Complex<Real>>;
  using RightOperand = Choose<IsReal<Right>::value, Real, Complex<Real>>;
};

} // namespace detail

template <class Part> struct __attribute__((may_alias)) Complex {
  using value_type = Part;

  Part re;
  Part im;

  ACC2CUDA_INLINE constexpr Complex() : re(), im() {}

  template <class Real, detail::When<detail::IsReal<Real>::value, int> = 0>
  ACC2CUDA_INLINE constexpr Complex(Real real) : re(static_cast<Part>(real)), im() {}

  template <class Real, class Imaginary>
  ACC2CUDA_INLINE constexpr Complex(Real real, Imaginary imaginary)
      : re(static_cast<Part>(real)), im(static_cast<Part>(imaginary)) {}

  template <class Other>
  ACC2CUDA_INLINE constexpr Complex(const Complex<Other> &other) : Complex(other.re, other.im) {}

  /// From std::complex or _Complex, whose own operations are never used.
  template <class Other,
            detail::When<detail::IsAnyComplex<Other>::value && !detail::IsComplex<Other>::value,
                         long> = 0>
  ACC2CUDA_INLINE Complex(const Other &other) : Complex(detail::stand_in(other)) {}

  template <class Other,
            detail::When<detail::IsStdComplex<Other>::value &&
                             detail::Same<typename detail::StandIn<Other>::Type, Complex>::value,
                         long> = 0>
  ACC2CUDA_INLINE operator Other() const {
    detail::Raw<Other> other;
    detail::stand_in(other.get()) = *this;
    return other.get();
  }

  /// As in C, this drops the imaginary part.
  template <class Real, detail::When<detail::IsReal<Real>::value, int> = 0>
  ACC2CUDA_INLINE explicit constexpr operator Real() const {
    return static_cast<Real>(re);
  }
  ACC2CUDA_INLINE explicit constexpr operator bool() const { return re != 0 || im != 0; }

  ACC2CUDA_INLINE constexpr Part real() const { return re; }
  ACC2CUDA_INLINE constexpr Part imag() const { return im; }
  ACC2CUDA_INLINE void real(Part value) { re = value; }
  ACC2CUDA_INLINE void imag(Part value) { im = value; }

  ACC2CUDA_INLINE Complex operator+() const { return *this; }
  ACC2CUDA_INLINE Complex operator-() const { return {-re, -im}; }
  /// GNU C's conjugate.
  ACC2CUDA_INLINE Complex operator~() const { return {re, -im}; }

  ACC2CUDA_INLINE Complex &operator++() { return *this += 1; }
  ACC2CUDA_INLINE Complex &operator--() { return *this -= 1; }
  ACC2CUDA_INLINE Complex operator++(int) { return {re++, im}; }
  ACC2CUDA_INLINE Complex operator--(int) { return {re--, im}; }
};

namespace detail {
namespace parts {

template <class Real> ACC2CUDA_INLINE Complex<Real> add(Complex<Real> z, Complex<Real> w) {
  return {z.re + w.re, z.im + w.im};
}
template <class Real> ACC2CUDA_INLINE Complex<Real> add(Complex<Real> z, Real x) {
  return {z.re + x, z.im};
}
template <class Real> ACC2CUDA_INLINE Complex<Real> add(Real x, Complex<Real> z) {
  return add(z, x);
}

template <class Left, class Right>
ACC2CUDA_INLINE auto subtract(Left left, Right right) -> decltype(add(left, right)) {
  return add(left, -right);
}

// In C a number with one infinite part is infinite, whatever the other is. Where the usual formulas
// lose that and give NaN in both parts, the result is worked out again from directions alone.

template <class Real> ACC2CUDA_INLINE bool is_lost(Complex<Real> z) {
  return __FINITE_MATH_ONLY__ == 0 && z.re != z.re && z.im != z.im;
}

template <class Real> ACC2CUDA_INLINE bool is_infinite(Real x) {
  return math::fabs(x) == Real(__builtin_huge_val());
}
template <class Real> ACC2CUDA_INLINE bool is_infinite(Complex<Real> z) {
  return parts::is_infinite(z.re) || parts::is_infinite(z.im);
}

/// An infinite number with parts of 1 and 0, or any other with 0 for NaN.
template <class Real> ACC2CUDA_INLINE Complex<Real> direction(Complex<Real> z) {
  const bool infinite = parts::is_infinite(z);
  const auto part = [=](Real x) {
    return infinite || x != x ? math::copysign(Real(parts::is_infinite(x)), x) : x;
  };
  return {part(z.re), part(z.im)};
}

template <class Real> ACC2CUDA_INLINE Complex<Real> product(Complex<Real> z, Complex<Real> w) {
  return {z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

template <class Real> ACC2CUDA_INLINE Complex<Real> multiply(Complex<Real> z, Complex<Real> w) {
  const Complex<Real> usual = parts::product(z, w);
  if (!parts::is_lost(usual))
    return usual;
  const bool overflows = parts::is_infinite(Complex<Real>(z.re * w.re, z.im * w.im)) ||
                         parts::is_infinite(Complex<Real>(z.re * w.im, z.im * w.re));
  if (!parts::is_infinite(z) && !parts::is_infinite(w) && !overflows)
    return usual;
  const Complex<Real> way = parts::product(parts::direction(z), parts::direction(w));
  return {way.re * Real(__builtin_huge_val()), way.im * Real(__builtin_huge_val())};
}
template <class Real> ACC2CUDA_INLINE Complex<Real> multiply(Complex<Real> z, Real x) {
  return {z.re * x, z.im * x};
}
template <class Real> ACC2CUDA_INLINE Complex<Real> multiply(Real x, Complex<Real> z) {
  return multiply(z, x);
}

template <class Real> ACC2CUDA_INLINE Complex<Real> divide(Complex<Real> z, Real x) {
  return {z.re / x, z.im / x};
}

/// Smith's method, which never squares the divisor and so does not overflow.
template <class Real> ACC2CUDA_FUNCTION Complex<Real> quotient(Complex<Real> z, Complex<Real> w) {
  if (w.im == 0)
    return divide(z, w.re);
  if (math::fabs(w.re) >= math::fabs(w.im)) {
    const Real ratio = w.im / w.re;
    return divide(Complex<Real>(z.re + z.im * ratio, z.im - z.re * ratio), w.re + w.im * ratio);
  }
  const Real ratio = w.re / w.im;
  return divide(Complex<Real>(z.re * ratio + z.im, z.im * ratio - z.re), w.re * ratio + w.im);
}

template <class Real> ACC2CUDA_FUNCTION Complex<Real> divide(Complex<Real> z, Complex<Real> w) {
  const Complex<Real> usual = parts::quotient(z, w);
  const bool grows = parts::is_infinite(z);
  const Complex<Real> other = grows ? w : z;
  if (!parts::is_lost(usual) || grows == parts::is_infinite(w) || other.re != other.re ||
      other.im != other.im)
    return usual;
  return multiply(parts::product(parts::direction(z), ~parts::direction(w)),
                  Real(grows ? __builtin_huge_val() : 0));
}
template <class Real> ACC2CUDA_INLINE Complex<Real> divide(Real x, Complex<Real> z) {
  return divide(Complex<Real>(x), z);
}

} // namespace parts

/// The left of a compound assignment may be any of the kinds of number.
template <class Target, class Part>
ACC2CUDA_INLINE Target &assign(Target &target, const Complex<Part> &value) {
  stand_in(target) = static_cast<typename StandIn<Plain<Target>>::Type>(value);
  return target;
}

} // namespace detail

#define ACC2CUDA_COMPLEX_OPERATOR(symbol, compound, function)                                      \
  template <class Left, class Right>                                                               \
  ACC2CUDA_INLINE typename detail::Mixed<Left, Right>::Result operator symbol(                     \
      const Left &left, const Right &right) {                                                      \
    using Types = detail::Mixed<Left, Right>;                                                      \
    return detail::parts::function(static_cast<typename Types::LeftOperand>(left),                 \
                                   static_cast<typename Types::RightOperand>(right));              \
  }                                                                                                \
  template <class Left, class Right, class = typename detail::Mixed<Left, Right>::Result>          \
  ACC2CUDA_INLINE Left &operator compound(Left &left, const Right &right) {                        \
    return detail::assign(left, detail::stand_in(left) symbol right);                              \
  }
ACC2CUDA_COMPLEX_OPERATOR(+, +=, add)
ACC2CUDA_COMPLEX_OPERATOR(-, -=, subtract)
ACC2CUDA_COMPLEX_OPERATOR(*, *=, multiply)
ACC2CUDA_COMPLEX_OPERATOR(/, /=, divide)
#undef ACC2CUDA_COMPLEX_OPERATOR

template <class Left, class Right, class Real = typename detail::Mixed<Left, Right>::Real>
ACC2CUDA_INLINE bool operator==(const Left &left, const Right &right) {
  const Complex<Real> z(left);
  const Complex<Real> w(right);
  return z.re == w.re && z.im == w.im;
}

template <class Left, class Right, class = typename detail::Mixed<Left, Right>::Real>
ACC2CUDA_INLINE bool operator!=(const Left &left, const Right &right) {
  return !acc2cuda::operator==(left, right);
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_COMPLEX_H
