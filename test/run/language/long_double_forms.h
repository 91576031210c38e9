// Ways to write long double that C and C++ share. Each must give the host's bits.

#ifndef ACC2CUDA_TEST_RUN_LANGUAGE_LONG_DOUBLE_FORMS_H
#define ACC2CUDA_TEST_RUN_LANGUAGE_LONG_DOUBLE_FORMS_H

#include "../check.h"

#include <float.h>
#include <math.h>

enum { N = 50 };

static const long double tenth = 0.1L;
static const double residue = tenth - 0.1;

static long double scaled(long double x, int by) {
  static const long double weights[] = {1.0L / 7, 2, 0.3L};
  return by > 1 ? x * weights[by % 3] : by ? sqrtl(x) : tenth + residue;
}

static void constants(long double given) {
  const long double third = 1.0L / 3;
  const double narrow = 2.0L / 3;
  long double got[N];
#pragma acc parallel loop copyout(got)
  for (int i = 0; i < N; i++)
    got[i] = (i * third + tenth - 0.7L) * given + LDBL_EPSILON * narrow + scaled(i, i % 5);
  CHECK_EACH(N, got[i] ==
                    (i * third + tenth - 0.7L) * given + LDBL_EPSILON * narrow + scaled(i, i % 5));
}

static void integers(void) {
  const long long large = (1LL << 62) + 1;
  long long got[N];
  long double total = large;
#pragma acc parallel loop copyout(got) reduction(+ : total)
  for (int i = 0; i < N; i++) {
    long double x = large;
    x += i;
    x++;
    got[i] = 2;
    got[i] += x;
    total += i;
  }
  CHECK_EACH(N, got[i] == large + i + 3);
  CHECK(total == large + N * (N - 1) / 2);
}

static void loopsAndAtomics(long double limit) {
  long double counter = 1LL << 60, largest = 0;
  int digits[N] = {0};
#pragma acc parallel loop copy(digits, counter) reduction(max : largest)
  for (int i = 0; i < limit; i++) {
    volatile long double sum = 2;
    for (long double step = 1; sum != 1; step /= 2, sum = 1 + step)
      digits[i]++;
#pragma acc atomic
    counter += 1;
    largest = fmaxl(largest, 1 + i * LDBL_EPSILON);
  }
  CHECK_EACH(N, digits[i] == (i <= 10 ? LDBL_MANT_DIG : 0));
  CHECK(counter == (1LL << 60) + 11 && largest == 1 + 10 * LDBL_EPSILON);
}

static void checkForms(void) {
  constants(1 + LDBL_EPSILON);
  integers();
  loopsAndAtomics(10 + 8 * LDBL_EPSILON);
}

#endif // ACC2CUDA_TEST_RUN_LANGUAGE_LONG_DOUBLE_FORMS_H
