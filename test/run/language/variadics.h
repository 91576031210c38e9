/* Functions with `...`, for C and C++. */
#include "../check.h"

#include <stdarg.h>

enum { N = 40 };

struct Small {
  double real;
  long whole;
};

struct Large {
  int values[9];
};

struct Floats {
  float x, y, z;
};

struct Field {
  double *values;
};

static double sum_list(const char *kinds, va_list values) {
  double sum = 0;
  for (; *kinds != 0; kinds++) {
    sum *= 1.5;
    if (*kinds == 'i') {
      sum += va_arg(values, int);
    } else if (*kinds == 'd') {
      sum += va_arg(values, double);
    } else if (*kinds == 'L') {
      sum += (double)va_arg(values, long double);
    } else if (*kinds == 'w') {
      sum += (double)(long)(va_arg(values, __int128) >> 64);
    } else if (*kinds == 'p') {
      sum += *va_arg(values, double *);
    } else if (*kinds == 's') {
      const struct Small small = va_arg(values, struct Small);
      sum += small.real - small.whole;
    } else if (*kinds == 'f') {
      sum += va_arg(values, struct Floats).z;
    } else {
      sum += va_arg(values, struct Large).values[8];
    }
  }
  return sum;
}

/* It reads the list twice. */
static double sum(double first, const char *kinds, ...) {
  va_list values, again;
  va_start(values, kinds);
  va_copy(again, values);
  const double result = first + sum_list(kinds, values) + 2 * sum_list(kinds, again);
  va_end(again);
  va_end(values);
  return result;
}

static double mixed(int i, const struct Field *field) {
  const struct Small small = {0.5 * i, 3};
  const struct Large large = {{0, 0, 0, 0, 0, 0, 0, 0, i}};
  const struct Floats floats = {1, 2, 0.25f * i};
  const __int128 wide = (__int128)i << 64;
  const float narrow = 0.5f * i;
  const char letter = 'a';
  double (*const pointer)(double, const char *, ...) = sum;
  return sum(1, "") + sum(i, "idp", letter, narrow, &field->values[i]) +
         sum(2, "slLfw", small, large, 1.5L * i, floats, wide) +
         sum(3, "iiiiiswii", 1, 2, 3, 4, i, small, wide, 5, 6) +
         pointer(4, "dddddddfdLd", 1., 2., 3., 4., 5., 6., 7., floats, 8., 2.5L, 0.5 * i);
}

int main(void) {
  double values[N], out[N];
  struct Field field = {values};
  FILL(values, N, i * i);
#pragma acc parallel loop copyin(values) copyout(out)
  for (int i = 0; i < N; i++)
    out[i] = mixed(i, &field) + sum(0, "i", i);
  CHECK_EACH(N, out[i] == mixed(i, &field) + 3 * i);
  return verdict();
}
