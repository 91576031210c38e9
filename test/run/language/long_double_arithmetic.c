// long double gives the host's bits, over random values that favour ties, cancellation, subnormal
// numbers, overflow and the special values.

#include "../check.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { N = 100000, RESULTS = 32 };

static uint64_t state = 88172645463325252U;

static uint64_t random_bits(void) {
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

static uint64_t random_significand(void) {
  const uint64_t bit = 1ULL << random_bits() % 64, other = 1ULL << random_bits() % 64;
  const uint64_t choices[] = {0, bit, bit | other, bit - 1, -bit, ~0ULL, random_bits() & -bit};
  const uint64_t which = random_bits() % 12;
  return which < 7 ? choices[which] : random_bits();
}

static long double random_value(int near) {
  const int centres[] = {0,           0x7fff, 16383, 16383 + 63, 16383 - 1022, 16383 + 1023,
                         16383 - 126, 8191};
  int exponent = random_bits() % 3 != 0 ? near : centres[random_bits() % 8];
  exponent += random_bits() % 2 ? (int)(random_bits() % 5) - 2 : (int)(random_bits() % 141) - 70;
  exponent = exponent < 0 ? 0 : exponent > 0x7fff ? 0x7fff : exponent;
  const uint64_t leading = exponent != 0 ? 1ULL << 63 : 0;
  const uint64_t words[2] = {leading | (random_significand() & ~(1ULL << 63)),
                             (uint64_t)exponent | (random_bits() & ~0x7fffULL)};
  long double value;
  memcpy(&value, words, sizeof value);
  return value;
}

static int exponent_of(const long double *value) {
  uint16_t top;
  memcpy(&top, (const char *)value + 8, sizeof top);
  return top & 0x7fff;
}

static void compute(long double x, long double y, uint64_t bits, long double *out) {
  const int power = (int)(bits % 40000) - 20000;
  int exponent = 0;
  *out++ = x + y;
  *out++ = x - y;
  *out++ = x * y;
  *out++ = x / y;
  *out++ = -x;
  *out++ = (x < y) + 2 * (x <= y) + 4 * (x == y) + 8 * (x != y) + 16 * (x > y) + 32 * (x >= y);
  *out++ = !x + 2 * (x && y) + 4 * isless(x, y) + 8 * isunordered(x, y);
  *out++ = (double)x;
  *out++ = (float)x;
  *out++ = bits;
  *out++ = (int64_t)bits;
  *out++ = fabsl(x) < 0x1p63L ? (int64_t)x : 0;
  *out++ = x > -1 && x < 0x1p64L ? (uint64_t)x : 0;
  *out++ = fabsl(x) < 0x1p31L ? (int)x : 0;
  *out++ = sqrtl(x);
  *out++ = floorl(x);
  *out++ = ceill(x);
  *out++ = truncl(x);
  *out++ = roundl(x);
  *out++ = rintl(x);
  *out++ = fabsl(x) < 0x1p62L ? llroundl(x) - 2 * (llrintl(x) / 4) : 0;
  *out++ = fmodl(x, y);
  *out++ = fdiml(x, y);
  *out++ = copysignl(x, y);
  // C leaves open which zero these give, and what becomes of a signalling NaN.
  *out++ = fmaxl(x * 1.5, y * 1.5) + 0;
  *out++ = fminl(x * 1.5, y * 1.5) + 0;
  *out++ = ldexpl(x, power);
  *out++ = frexpl(x, &exponent);
  *out++ = isfinite(x) ? exponent : 0;
  *out++ =
      fpclassify(x) + 8 * !!signbit(x) + 16 * !!isnan(x) + 32 * !!isinf(x) + 64 * !!isnormal(x);
  out[0] = modfl(x, &out[1]);
}

static long double x[N], y[N], got[N][RESULTS];
static uint64_t bits[N];

int main(void) {
  for (int i = 0; i < N; i++) {
    x[i] = random_value(16383);
    y[i] = random_value(exponent_of(&x[i]));
    bits[i] = random_significand();
  }
#pragma acc parallel loop copyin(x, y, bits) copyout(got)
  for (int i = 0; i < N; i++)
    compute(x[i], y[i], bits[i], got[i]);

  for (int i = 0; i < N && failed_checks < 10; i++) {
    long double expected[RESULTS];
    compute(x[i], y[i], bits[i], expected);
    for (int which = 0; which < RESULTS; which++)
      if (!CHECK(memcmp(&got[i][which], &expected[which], 10) == 0 ||
                 (isnan(got[i][which]) && isnan(expected[which]))))
        fprintf(stderr, "result %d of %La and %La is %La, not %La\n", which, x[i], y[i],
                got[i][which], expected[which]);
  }
  return verdict();
}
