// The operations on long double, which the translator turns into calls, and its <math.h>.

#ifndef ACC2CUDA_RUNTIME_DEVICE_LONG_DOUBLE_H
#define ACC2CUDA_RUNTIME_DEVICE_LONG_DOUBLE_H

#ifdef __x86_64__

#include "acc2cuda/device/long_double_math.h"
#include "elementary.h"

using Soft = acc2cuda::LongDouble;

// NOLINTBEGIN(misc-definitions-in-headers,bugprone-macro-parentheses): one file includes this.
extern "C" {

// Named after LLVM's instructions.

#define ACC2CUDA_OPERATION(Result, name, symbol)                                                   \
  Result acc2cuda_x87_##name(long double x, long double y) { return Soft(x) symbol Soft(y); }
ACC2CUDA_OPERATION(long double, fadd, +)
ACC2CUDA_OPERATION(long double, fsub, -)
ACC2CUDA_OPERATION(long double, fmul, *)
ACC2CUDA_OPERATION(long double, fdiv, /)
#undef ACC2CUDA_OPERATION

long double acc2cuda_x87_fneg(long double x) { return -Soft(x); }

/// The bit that stands for the outcome in a predicate of `fcmp`.
int acc2cuda_x87_fcmp(long double x, long double y) {
  return Soft(x) == Soft(y) ? 1 : Soft(x) > Soft(y) ? 2 : Soft(x) < Soft(y) ? 4 : 8;
}

/// A double of the same class and sign.
double acc2cuda_x87_classified(long double x) { return acc2cuda::classified(Soft(x)); }

#define ACC2CUDA_CONVERSIONS(name, Type)                                                           \
  long double acc2cuda_x87_from_##name(Type x) { return Soft(x); }                                 \
  Type acc2cuda_x87_to_##name(long double x) { return Soft(x); }
ACC2CUDA_CONVERSIONS(float, float)
ACC2CUDA_CONVERSIONS(double, double)
ACC2CUDA_CONVERSIONS(signed, long)
ACC2CUDA_CONVERSIONS(unsigned, unsigned long)
#undef ACC2CUDA_CONVERSIONS

#define ACC2CUDA_EXACT(Result, name)                                                               \
  Result name(long double x) { return acc2cuda::c::name(x); }
#define ACC2CUDA_EXACT_OF_TWO(name, Other)                                                         \
  long double name(long double x, Other y) { return acc2cuda::c::name(x, y); }
ACC2CUDA_EXACT(long double, ceill)
ACC2CUDA_EXACT(long double, fabsl)
ACC2CUDA_EXACT(long double, floorl)
ACC2CUDA_EXACT(long double, nearbyintl)
ACC2CUDA_EXACT(long double, rintl)
ACC2CUDA_EXACT(long double, roundl)
ACC2CUDA_EXACT(long double, sqrtl)
ACC2CUDA_EXACT(long double, truncl)
ACC2CUDA_EXACT(long, lrintl)
ACC2CUDA_EXACT(long, lroundl)
ACC2CUDA_EXACT(long long, llrintl)
ACC2CUDA_EXACT(long long, llroundl)
ACC2CUDA_EXACT_OF_TWO(copysignl, long double)
ACC2CUDA_EXACT_OF_TWO(fdiml, long double)
ACC2CUDA_EXACT_OF_TWO(fmaxl, long double)
ACC2CUDA_EXACT_OF_TWO(fminl, long double)
ACC2CUDA_EXACT_OF_TWO(fmodl, long double)
ACC2CUDA_EXACT_OF_TWO(frexpl, int *)
ACC2CUDA_EXACT_OF_TWO(ldexpl, int)
ACC2CUDA_EXACT_OF_TWO(scalblnl, long)
ACC2CUDA_EXACT_OF_TWO(scalbnl, int)
#undef ACC2CUDA_EXACT
#undef ACC2CUDA_EXACT_OF_TWO

long double modfl(long double x, long double *whole) {
  return acc2cuda::c::modfl(x, reinterpret_cast<Soft *>(whole));
}

#define ACC2CUDA_ELEMENTARY(name)                                                                  \
  __attribute__((noinline)) long double name##l(long double x) {                                   \
    return acc2cuda::elementary::name(x);                                                          \
  }
#define ACC2CUDA_ELEMENTARY_OF_TWO(name)                                                           \
  __attribute__((noinline)) long double name##l(long double x, long double y) {                    \
    return acc2cuda::elementary::name(x, y);                                                       \
  }
ACC2CUDA_ELEMENTARY(acos)
ACC2CUDA_ELEMENTARY(acosh)
ACC2CUDA_ELEMENTARY(asin)
ACC2CUDA_ELEMENTARY(asinh)
ACC2CUDA_ELEMENTARY(atan)
ACC2CUDA_ELEMENTARY(atanh)
ACC2CUDA_ELEMENTARY(cbrt)
ACC2CUDA_ELEMENTARY(cos)
ACC2CUDA_ELEMENTARY(cosh)
ACC2CUDA_ELEMENTARY(exp)
ACC2CUDA_ELEMENTARY(exp2)
ACC2CUDA_ELEMENTARY(expm1)
ACC2CUDA_ELEMENTARY(log)
ACC2CUDA_ELEMENTARY(log10)
ACC2CUDA_ELEMENTARY(log1p)
ACC2CUDA_ELEMENTARY(log2)
ACC2CUDA_ELEMENTARY(sin)
ACC2CUDA_ELEMENTARY(sinh)
ACC2CUDA_ELEMENTARY(tan)
ACC2CUDA_ELEMENTARY(tanh)
ACC2CUDA_ELEMENTARY_OF_TWO(atan2)
ACC2CUDA_ELEMENTARY_OF_TWO(hypot)
ACC2CUDA_ELEMENTARY_OF_TWO(pow)
#undef ACC2CUDA_ELEMENTARY
#undef ACC2CUDA_ELEMENTARY_OF_TWO

} // extern "C"
// NOLINTEND(misc-definitions-in-headers,bugprone-macro-parentheses)

#endif

#endif // ACC2CUDA_RUNTIME_DEVICE_LONG_DOUBLE_H
