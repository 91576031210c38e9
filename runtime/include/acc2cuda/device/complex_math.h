// The functions of <complex> for Complex, and in namespace `c` those of <complex.h>.

#ifndef ACC2CUDA_DEVICE_COMPLEX_MATH_H
#define ACC2CUDA_DEVICE_COMPLEX_MATH_H

#include "complex.h"

namespace acc2cuda {

template <class Part> ACC2CUDA_INLINE Part real(const Complex<Part> &z) { return z.re; }
template <class Part> ACC2CUDA_INLINE Part imag(const Complex<Part> &z) { return z.im; }
template <class Part> ACC2CUDA_INLINE Complex<Part> conj(const Complex<Part> &z) { return ~z; }

template <class Part> ACC2CUDA_INLINE Part abs(const Complex<Part> &z) {
  return math::hypot(+z.re, +z.im);
}

template <class Part> ACC2CUDA_INLINE Part arg(const Complex<Part> &z) {
  return math::atan2(+z.im, +z.re);
}

template <class Part> ACC2CUDA_INLINE Part norm(const Complex<Part> &z) {
  return z.re * z.re + z.im * z.im;
}

template <class Part> ACC2CUDA_FUNCTION Complex<Part> polar(Part radius, Part angle = Part()) {
  return {radius * math::cos(+angle), radius * math::sin(+angle)};
}

template <class Part> ACC2CUDA_FUNCTION Complex<Part> proj(const Complex<Part> &z) {
  if (math::fabs(+z.re) == __builtin_huge_val() || math::fabs(+z.im) == __builtin_huge_val())
    return {__builtin_huge_val(), math::copysign(detail::Working<Part>(), +z.im)};
  return z;
}

template <class Part> ACC2CUDA_FUNCTION Complex<Part> exp(const Complex<Part> &z) {
  const auto radius = math::exp(+z.re);
  return z.im == 0 ? Complex<Part>(radius, z.im) : polar<Part>(radius, z.im);
}

template <class Part> ACC2CUDA_FUNCTION Complex<Part> log(const Complex<Part> &z) {
  return {math::log(+abs(z)), arg(z)};
}

template <class Part> ACC2CUDA_FUNCTION Complex<Part> log10(const Complex<Part> &z) {
  return log(z) / math::log(detail::Working<Part>(10));
}

template <class Part> ACC2CUDA_FUNCTION Complex<Part> sqrt(const Complex<Part> &z) {
  if (z.re == 0 && z.im == 0)
    return {0, z.im};
  const auto larger = math::sqrt(math::fabs(+z.re) / 2 + abs(z) / 2);
  const auto smaller = math::fabs(+z.im) / (2 * larger);
  return {z.re >= 0 ? larger : smaller, math::copysign(z.re >= 0 ? smaller : larger, +z.im)};
}

template <class Base, class Power>
ACC2CUDA_FUNCTION
    detail::When<!detail::IsInteger<Power>::value, typename detail::Mixed<Base, Power>::Result>
    pow(const Base &base, const Power &power) {
  using Result = typename detail::Mixed<Base, Power>::Result;
  if (Result(base) == 0)
    return Result(Result(power) == 0 ? 1 : 0);
  return exp(log(Result(base)) * power);
}

/// Repeated squaring keeps a small power of a small integer exact.
template <class Part, class Power>
ACC2CUDA_FUNCTION detail::When<detail::IsInteger<Power>::value, Complex<Part>>
pow(Complex<Part> base, Power power) {
  const bool inverse = !(power > 0) && power != 0;
  Complex<Part> result = 1;
  const auto count = static_cast<detail::Wide>(power);
  for (detail::Wide rest = inverse ? 0 - count : count; rest != 0; rest /= 2, base *= base)
    if (rest % 2 != 0)
      result *= base;
  return inverse ? 1 / result : result;
}

namespace detail {

/// An odd function's circular and hyperbolic forms are the same with the parts exchanged.
template <class Part> ACC2CUDA_INLINE Complex<Part> mirror(const Complex<Part> &z) {
  return {z.im, z.re};
}

} // namespace detail

template <class Part> ACC2CUDA_FUNCTION Complex<Part> sinh(const Complex<Part> &z) {
  return {math::sinh(+z.re) * math::cos(+z.im), math::cosh(+z.re) * math::sin(+z.im)};
}

template <class Part> ACC2CUDA_FUNCTION Complex<Part> cosh(const Complex<Part> &z) {
  return {math::cosh(+z.re) * math::cos(+z.im), math::sinh(+z.re) * math::sin(+z.im)};
}

// tanh and the inverse functions use Kahan's formulas, which keep the sign of zero on a branch cut.

template <class Part> ACC2CUDA_FUNCTION Complex<Part> tanh(const Complex<Part> &z) {
  const auto tangent = math::tan(+z.im);
  const auto secant2 = 1 + tangent * tangent;
  if (math::fabs(+z.re) > 20)
    return {z.re < 0 ? -1 : 1, 4 * tangent / secant2 * math::exp(-2 * math::fabs(+z.re))};
  const auto sine = math::sinh(+z.re);
  const auto divisor = 1 + secant2 * sine * sine;
  return {secant2 * math::cosh(+z.re) * sine / divisor, tangent / divisor};
}

template <class Part> ACC2CUDA_FUNCTION Complex<Part> asin(const Complex<Part> &z) {
  const Complex<Part> minus = sqrt(1 - z);
  const Complex<Part> plus = sqrt(1 + z);
  return {math::atan2(+z.re, +(minus * plus).re), math::asinh(+(~minus * plus).im)};
}

template <class Part> ACC2CUDA_FUNCTION Complex<Part> acos(const Complex<Part> &z) {
  const Complex<Part> minus = sqrt(1 - z);
  const Complex<Part> plus = sqrt(1 + z);
  return {2 * math::atan2(+minus.re, +plus.re), math::asinh(+(~plus * minus).im)};
}

template <class Part> ACC2CUDA_FUNCTION Complex<Part> acosh(const Complex<Part> &z) {
  const Complex<Part> minus = sqrt(z - 1);
  const Complex<Part> plus = sqrt(z + 1);
  return {math::asinh(+(~minus * plus).re), 2 * math::atan2(+minus.im, +plus.re)};
}

template <class Part> ACC2CUDA_FUNCTION Complex<Part> atanh(const Complex<Part> &z) {
  const auto x = math::fabs(+z.re);
  const auto y = +z.im;
  return {math::copysign(math::log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4, +z.re),
          math::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

template <class Part> ACC2CUDA_INLINE Complex<Part> sin(const Complex<Part> &z) {
  return detail::mirror(sinh(detail::mirror(z)));
}

template <class Part> ACC2CUDA_INLINE Complex<Part> cos(const Complex<Part> &z) {
  return conj(cosh(detail::mirror(z)));
}

template <class Part> ACC2CUDA_INLINE Complex<Part> tan(const Complex<Part> &z) {
  return detail::mirror(tanh(detail::mirror(z)));
}

template <class Part> ACC2CUDA_INLINE Complex<Part> asinh(const Complex<Part> &z) {
  return detail::mirror(asin(detail::mirror(z)));
}

template <class Part> ACC2CUDA_INLINE Complex<Part> atan(const Complex<Part> &z) {
  return detail::mirror(atanh(detail::mirror(z)));
}

namespace c {

// Each converts its arguments as its prototype would. Templates cost nothing until they are used.
#define ACC2CUDA_C_VARIANT(name, function, Part)                                                   \
  template <class... Numbers, class Converted = Complex<Part>>                                     \
  ACC2CUDA_INLINE auto name(const Numbers &...numbers)                                             \
      -> decltype(acc2cuda::function(Converted(numbers)...)) {                                     \
    return acc2cuda::function(Converted(numbers)...);                                              \
  }
#define ACC2CUDA_C_FUNCTION(name, function)                                                        \
  ACC2CUDA_C_VARIANT(name, function, double)                                                       \
  ACC2CUDA_C_VARIANT(name##f, function, float)

ACC2CUDA_C_FUNCTION(cabs, abs)
ACC2CUDA_C_FUNCTION(cacos, acos)
ACC2CUDA_C_FUNCTION(cacosh, acosh)
ACC2CUDA_C_FUNCTION(carg, arg)
ACC2CUDA_C_FUNCTION(casin, asin)
ACC2CUDA_C_FUNCTION(casinh, asinh)
ACC2CUDA_C_FUNCTION(catan, atan)
ACC2CUDA_C_FUNCTION(catanh, atanh)
ACC2CUDA_C_FUNCTION(ccos, cos)
ACC2CUDA_C_FUNCTION(ccosh, cosh)
ACC2CUDA_C_FUNCTION(cexp, exp)
ACC2CUDA_C_FUNCTION(cimag, imag)
ACC2CUDA_C_FUNCTION(clog, log)
ACC2CUDA_C_FUNCTION(conj, conj)
ACC2CUDA_C_FUNCTION(cpow, pow)
ACC2CUDA_C_FUNCTION(cproj, proj)
ACC2CUDA_C_FUNCTION(creal, real)
ACC2CUDA_C_FUNCTION(csin, sin)
ACC2CUDA_C_FUNCTION(csinh, sinh)
ACC2CUDA_C_FUNCTION(csqrt, sqrt)
ACC2CUDA_C_FUNCTION(ctan, tan)
ACC2CUDA_C_FUNCTION(ctanh, tanh)
ACC2CUDA_C_VARIANT(cimagl, imag, LongDouble)
ACC2CUDA_C_VARIANT(conjl, conj, LongDouble)
ACC2CUDA_C_VARIANT(cprojl, proj, LongDouble)
ACC2CUDA_C_VARIANT(creall, real, LongDouble)

#undef ACC2CUDA_C_FUNCTION
#undef ACC2CUDA_C_VARIANT

} // namespace c
} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_COMPLEX_MATH_H
