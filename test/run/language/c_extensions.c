/* GNU C's vectors, _Float16, cleanup handlers and ms_struct, and functions of long double. */
#include "../check.h"

#include <tgmath.h>

enum { N = 64 };

typedef float Float4 __attribute__((vector_size(16)));
typedef int Int4 __attribute__((vector_size(16)));

static Float4 scaled(Float4 x, float by) { return x * by + (Float4){1, 2, 3, 4}; }

static void vectors(void) {
  Float4 x[N], first = {0}, step = {1, 1, 1, 1};
  Int4 above[N];
  FILL(x, N, (Float4){i, -i, 2 * i, 0.5});
#pragma acc parallel loop copy(x) copyout(above)
  for (int i = 0; i < N; i++) {
    typedef double Double2 __attribute__((vector_size(16)));
    Double2 both = {i, 1};
    Float4 own = scaled(x[i], 2) + step;
    own[3] += both[0] + both[1];
    x[i] = own;
    above[i] = own > 10;
  }
  CHECK_EACH(N, x[i][0] == 2 * i + 2 && x[i][1] == 3 - 2 * i && x[i][3] == 7 + i);
  CHECK_EACH(N, above[i][0] == -(i > 4) && above[i][1] == 0);

#pragma acc kernels
  for (int i = 0; i < N; i++)
    first[i % 4] += i;
  CHECK_EACH(4, first[i] == 480 + 16 * i);
}

#ifdef __FLT16_MAX__
static double chain(_Float16 a, _Float16 b) {
  _Float16 rounded = a * b + a;
  rounded /= 3;
  return (a * b - b) + rounded;
}

static void halves(void) {
  _Float16 a[N], by = 1.7, most = 0, sum = 0;
  double out[N];
  FILL(a, N, 0.37 * i);
#pragma acc parallel loop copyout(out) reduction(max : most) reduction(+ : sum)
  for (int i = 0; i < N; i++) {
    out[i] = chain(a[i], by);
    most = a[i] > most ? a[i] : most;
    sum += 1;
  }
  CHECK_EACH(N, out[i] == chain(a[i], by));
  CHECK(most == a[N - 1] && sum == N);

  static _Float16 highest[256];
  FILL(highest, 256, -1000);
#pragma acc parallel loop reduction(max : highest)
  for (int i = 0; i < 4096; i++) {
    const _Float16 value = 5 - i / 256;
    highest[i * 7 % 256] = value > highest[i * 7 % 256] ? value : highest[i * 7 % 256];
  }
  CHECK_EACH(256, highest[i] == 5);
}
#endif

static void publish(int **slot) { **slot += 100; }
static void twice(void *slot) { **(int **)slot *= 2; }

static int guarded(int *slot, int leaves) {
  int *held __attribute__((cleanup(twice))) = slot;
  if (leaves)
    return 1;
  *held += 1;
  return 0;
}

static void cleanups(void) {
  int out[N] = {0};
#pragma acc parallel loop copy(out)
  for (int i = 0; i < N; i++) {
    __attribute__((cleanup(publish))) int *slot = &out[i];
    *slot = i;
    if (guarded(slot, i % 2))
      continue;
    *slot += 1000;
  }
  CHECK_EACH(N, out[i] == (i % 2 ? 2 * i + 100 : 2 * i + 1102));
}

#ifdef __x86_64__
struct __attribute__((ms_struct)) Flags {
  char low : 3;
  int middle : 5;
  short high : 4;
};

static void microsoft_layout(void) {
  struct Flags flags[N] = {{0}}, copies[N];
#pragma acc parallel loop copy(flags)
  for (int i = 0; i < N; i++) {
    flags[i].middle = i % 16;
    flags[i].high = -(i % 8);
  }
#pragma acc parallel loop copyout(copies)
  for (int i = 0; i < N; i++)
    copies[i] = flags[i];
  CHECK_EACH(N, copies[i].low == 0 && copies[i].middle == i % 16 && copies[i].high == -(i % 8));
}

static long double wave(long double x) { return sinl(x) + powl(x, 1.5) + exp(x) + atan2l(x, 2); }

static void long_doubles(void) {
  long double out[N];
#pragma acc parallel loop copyout(out)
  for (int i = 0; i < N; i++)
    out[i] = wave(i / 7.0L) + logl(i + 1);
  CHECK_EACH(N, fabsl(out[i] / (wave(i / 7.0L) + logl(i + 1)) - 1) < 1e-16L);
}
#endif

int main(void) {
  vectors();
  cleanups();
#ifdef __FLT16_MAX__
  halves();
#endif
#ifdef __x86_64__
  microsoft_layout();
  long_doubles();
#endif
  return verdict();
}
