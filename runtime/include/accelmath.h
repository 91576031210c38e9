/* NVIDIA's header of the mathematical functions that kernels may call, which here are the usual
 * ones. In C++ it has the overloads of <math.h>, but a program may define its own in their place,
 * such as `int round(float)`. */

#ifndef ACC2CUDA_ACCELMATH_H
#define ACC2CUDA_ACCELMATH_H

#if !defined(__cplusplus) || __cplusplus < 201103L || defined(__CUDACC__)
#include <math.h>
#else

#include <cmath>
#include <type_traits>

/* A template gives way to a plain function, whether the program's or that of <math.h>. */
#define ACC2CUDA_OVERLOAD(name)                                                                    \
  template <class Real,                                                                            \
            class = typename std::enable_if<std::is_same<Real, float>::value ||                    \
                                            std::is_same<Real, long double>::value>::type>         \
  constexpr auto name(Real x) -> decltype(std::name(x)) {                                          \
    return std::name(x);                                                                           \
  }
ACC2CUDA_OVERLOAD(acos)
ACC2CUDA_OVERLOAD(acosh)
ACC2CUDA_OVERLOAD(asin)
ACC2CUDA_OVERLOAD(asinh)
ACC2CUDA_OVERLOAD(atan)
ACC2CUDA_OVERLOAD(atanh)
ACC2CUDA_OVERLOAD(cbrt)
ACC2CUDA_OVERLOAD(ceil)
ACC2CUDA_OVERLOAD(cos)
ACC2CUDA_OVERLOAD(cosh)
ACC2CUDA_OVERLOAD(erf)
ACC2CUDA_OVERLOAD(erfc)
ACC2CUDA_OVERLOAD(exp)
ACC2CUDA_OVERLOAD(exp2)
ACC2CUDA_OVERLOAD(expm1)
ACC2CUDA_OVERLOAD(fabs)
ACC2CUDA_OVERLOAD(floor)
ACC2CUDA_OVERLOAD(ilogb)
ACC2CUDA_OVERLOAD(lgamma)
ACC2CUDA_OVERLOAD(llrint)
ACC2CUDA_OVERLOAD(llround)
ACC2CUDA_OVERLOAD(log)
ACC2CUDA_OVERLOAD(log10)
ACC2CUDA_OVERLOAD(log1p)
ACC2CUDA_OVERLOAD(log2)
ACC2CUDA_OVERLOAD(logb)
ACC2CUDA_OVERLOAD(lrint)
ACC2CUDA_OVERLOAD(lround)
ACC2CUDA_OVERLOAD(nearbyint)
ACC2CUDA_OVERLOAD(rint)
ACC2CUDA_OVERLOAD(round)
ACC2CUDA_OVERLOAD(sin)
ACC2CUDA_OVERLOAD(sinh)
ACC2CUDA_OVERLOAD(sqrt)
ACC2CUDA_OVERLOAD(tan)
ACC2CUDA_OVERLOAD(tanh)
ACC2CUDA_OVERLOAD(tgamma)
ACC2CUDA_OVERLOAD(trunc)
#undef ACC2CUDA_OVERLOAD

using std::abs;
using std::atan2;
using std::copysign;
using std::fdim;
using std::fma;
using std::fmax;
using std::fmin;
using std::fmod;
using std::fpclassify;
using std::frexp;
using std::hypot;
using std::isfinite;
using std::isgreater;
using std::isgreaterequal;
using std::isinf;
using std::isless;
using std::islessequal;
using std::islessgreater;
using std::isnan;
using std::isnormal;
using std::isunordered;
using std::ldexp;
using std::modf;
using std::nextafter;
using std::nexttoward;
using std::pow;
using std::remainder;
using std::remquo;
using std::scalbln;
using std::scalbn;
using std::signbit;
#ifdef __cpp_lib_interpolate
using std::lerp;
#endif

#endif

#endif /* ACC2CUDA_ACCELMATH_H */
