// The elementary functions of long double, by series. Libraries such as Boost.Math compute a double
// in that type. The results are good to about 60 bits, and so are not always the host's.

#ifndef ACC2CUDA_RUNTIME_DEVICE_ELEMENTARY_H
#define ACC2CUDA_RUNTIME_DEVICE_ELEMENTARY_H

namespace acc2cuda::elementary {

using Real = long double;

constexpr Real infinity = __builtin_infl();
constexpr Real notANumber = __builtin_nanl("");
constexpr Real ln2 = 0.693147180559945309417232121458176568L;
constexpr Real ln10 = 2.302585092994045684017991454684364208L;
constexpr Real halfPi = 1.570796326794896619231321691639751442L;

/// A constant as a sum, whose first part has 32 bits and so gives exact products.
constexpr Real ln2High = 0xb17217f7p-32L;
constexpr Real ln2Low = 0xd1cf79abc9e3b398p-96L;

inline Real size(Real x) { return __builtin_fabsl(x); }
inline Real withSign(Real x, Real sign) { return __builtin_copysignl(x, sign); }
inline Real root(Real x) { return __builtin_sqrtl(x); }

/// 1 - s / (n (n + 1)) (1 - ...), from the first n: the series of the cosine, or of sin(x) / x.
inline Real alternating(Real square, int first) {
  Real sum = 1;
  for (int n = first + 20; n >= first; n -= 2)
    sum = 1 - square / (n * (n + 1)) * sum;
  return sum;
}

/// x + x s/3 + x s^2/5 + ..., for |s| below 1/32.
inline Real oddSeries(Real x, Real square) {
  Real sum = 0;
  for (int n = 27; n > 1; n -= 2)
    sum = square * (Real(1) / n + sum);
  return x + x * sum;
}

inline Real exp(Real x);

inline Real expm1(Real x) {
  if (!(size(x) < 0.5L))
    return exp(x) - 1;
  Real sum = 1;
  for (int n = 18; n > 1; --n)
    sum = 1 + x / n * sum;
  return x * sum;
}

inline Real exp(Real x) {
  if (!(size(x) < 12000))
    return x < 0 ? 0 : x * infinity;
  const Real whole = __builtin_rintl(x / ln2);
  return __builtin_ldexpl(1 + expm1(x - whole * ln2High - whole * ln2Low), static_cast<int>(whole));
}

inline Real exp2(Real x) {
  if (!(size(x) < 17000))
    return exp(x);
  const Real whole = __builtin_rintl(x);
  return __builtin_ldexpl(1 + expm1((x - whole) * ln2), static_cast<int>(whole));
}

/// The logarithm of x / 2^power, which is near 1. Where there is none, `power` is 0.
inline Real logOfFraction(Real x, int &power) {
  power = 0;
  if (!(x > 0) || x == infinity)
    return x == 0 ? -infinity : x < 0 ? notANumber : x;
  Real fraction = __builtin_frexpl(x, &power);
  if (fraction < 0.707L) {
    fraction *= 2;
    --power;
  }
  const Real ratio = (fraction - 1) / (fraction + 1);
  return 2 * oddSeries(ratio, ratio * ratio);
}

inline Real log(Real x) {
  int power = 0;
  const Real rest = logOfFraction(x, power);
  return power * ln2High + (power * ln2Low + rest);
}

inline Real log2(Real x) {
  int power = 0;
  const Real rest = logOfFraction(x, power);
  return power + rest / ln2;
}

inline Real log10(Real x) { return log(x) / ln10; }

inline Real log1p(Real x) {
  const Real sum = 1 + x;
  return sum == 1 || x == infinity ? x : log(sum) * (x / (sum - 1));
}

inline Real pow(Real x, Real y) {
  if (y == 0 || x == 1 || (x == -1 && size(y) == infinity))
    return 1;
  const bool isWhole = __builtin_truncl(y) == y;
  if (__builtin_signbit(x) && (x == 0 || x == -infinity || isWhole))
    return withSign(pow(-x, y), isWhole && size(__builtin_fmodl(y, 2)) == 1 ? -1 : 1);
  // Squaring keeps the powers of small integers exact.
  if (isWhole && y > 0 && y <= 64) {
    Real product = 1;
    for (auto count = static_cast<unsigned>(y); count != 0; count /= 2, x *= x)
      product *= count % 2 != 0 ? x : 1;
    return product;
  }
  int power = 0;
  const Real rest = logOfFraction(x, power) / ln2;
  if (!(size(y * (power + rest)) < 17000))
    return exp2(y * (power + rest));
  // The product of y and the power is exact in two parts.
  const Real high = static_cast<float>(y);
  const Real whole = __builtin_rintl(high * power);
  const Real left = high * power - whole + (y - high) * power + y * rest;
  const Real more = __builtin_rintl(left);
  return __builtin_ldexpl(exp2(left - more), static_cast<int>(whole + more));
}

/// The sine of x and so many quarter turns.
inline Real turned(Real x, unsigned quarters) {
  // The functions of double can reduce any argument.
  if (!(size(x) < 0x1p30L)) {
    const auto high = static_cast<double>(x);
    const auto low = static_cast<double>(x - high);
    const Real sine = __builtin_sin(high);
    const Real cosine = __builtin_cos(high);
    return quarters == 0 ? sine * __builtin_cos(low) + cosine * __builtin_sin(low)
                         : cosine * __builtin_cos(low) - sine * __builtin_sin(low);
  }
  const Real whole = __builtin_rintl(x / halfPi);
  const Real rest = whole == 0 ? x
                               : x - whole * 0xc90fdaa2p-31L - whole * 0x2168c234p-63L -
                                     whole * 0xc4c6628bp-95L - whole * 0x80dc1cd129024e08p-159L;
  quarters += static_cast<unsigned>(static_cast<int>(whole));
  const Real value =
      quarters % 2 == 0 ? rest * alternating(rest * rest, 2) : alternating(rest * rest, 1);
  return quarters % 4 < 2 ? value : -value;
}

inline Real sin(Real x) { return turned(x, 0); }
inline Real cos(Real x) { return turned(x, 1); }
inline Real tan(Real x) { return sin(x) / cos(x); }

inline Real atan(Real x) {
  if (size(x) > 1)
    return withSign(halfPi, x) - atan(1 / x);
  int halvings = 0;
  for (; size(x) > 0.17L; ++halvings)
    x /= 1 + root(1 + x * x);
  return x == 0 ? x : __builtin_ldexpl(oddSeries(x, -x * x), halvings);
}

inline Real atan2(Real y, Real x) {
  const bool isDiagonal = size(x) == infinity && size(y) == infinity;
  const Real angle = y == 0 && x == 0 ? 0 : atan(isDiagonal ? 1 : size(y / x));
  return withSign(__builtin_signbit(x) ? 2 * halfPi - angle : angle, y);
}

inline Real asin(Real x) { return atan2(x, root((1 - x) * (1 + x))); }
inline Real acos(Real x) { return atan2(root((1 - x) * (1 + x)), x); }

inline Real cosh(Real x) {
  const Real half = exp(size(x) / 2);
  return half / 2 * half + 0.5L / half / half;
}

inline Real sinh(Real x) {
  if (size(x) > 24)
    return withSign(cosh(x), x);
  const Real less = expm1(size(x));
  return withSign((less + less / (less + 1)) / 2, x);
}

inline Real tanh(Real x) {
  const Real less = expm1(-2 * size(x));
  return withSign(-less / (less + 2), x);
}

inline Real asinh(Real x) {
  return withSign(
      size(x) > 0x1p33L ? log(size(x)) + ln2 : log1p(size(x) + x * x / (1 + root(1 + x * x))), x);
}

inline Real acosh(Real x) {
  if (x < 1)
    return notANumber;
  return x > 0x1p33L ? log(x) + ln2 : log1p(x - 1 + root((x - 1) * (x + 1)));
}

inline Real atanh(Real x) { return withSign(log1p(2 * size(x) / (1 - size(x))) / 2, x); }

inline Real cbrt(Real x) {
  if (x == 0 || !(size(x) < infinity))
    return x;
  const Real guess = withSign(exp2(log2(size(x)) / 3), x);
  return guess - (guess - x / (guess * guess)) / 3;
}

inline Real hypot(Real x, Real y) {
  if (size(x) == infinity || size(y) == infinity)
    return infinity;
  int power = 0;
  __builtin_frexpl(__builtin_fmaxl(size(x), size(y)), &power);
  x = __builtin_ldexpl(x, -power);
  y = __builtin_ldexpl(y, -power);
  return __builtin_ldexpl(root(x * x + y * y), power);
}

} // namespace acc2cuda::elementary

#endif // ACC2CUDA_RUNTIME_DEVICE_ELEMENTARY_H
