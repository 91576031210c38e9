/* With -fwrapv signed arithmetic wraps around on the device as it does on the host.
   flags: -fwrapv */
#include "../check.h"

#include <limits.h>

enum { N = 64, RESULTS = 20 };

struct Flags {
  unsigned small : 3;
  int whole : 32;
};

struct __attribute__((packed)) Tagged {
  char tag;
  int count;
};

#define COMPUTE(out, a)                                                                            \
  do {                                                                                             \
    int x = (a);                                                                                   \
    long wide = LONG_MAX - (INT_MAX - x);                                                          \
    unsigned short half = 65535 - (INT_MAX - x);                                                   \
    struct Flags flags = {2, x};                                                                   \
    struct Tagged tagged = {0, x};                                                                 \
    (out)[0] = x + 100 < x;                                                                        \
    (out)[1] = x * 2 / 2;                                                                          \
    (out)[2] = -100 - x > 0;                                                                       \
    (out)[3] = wide + 100 < wide;                                                                  \
    (out)[4] = -(-x - 1) < 0;                                                                      \
    (out)[5] = (long)(half * half);                                                                \
    (out)[6] = flags.small - 5 < 0;                                                                \
    (out)[7] = (flags.whole += 100) < x;                                                           \
    (out)[8] = (tagged.count *= 3);                                                                \
    (out)[9] = hash(x);                                                                            \
    (out)[10] = x++;                                                                               \
    (out)[11] = ++x > (a);                                                                         \
    (out)[12] = (x -= -100) < (a);                                                                 \
    flags.whole = tagged.count = (a);                                                              \
    (out)[14] = flags.whole++;                                                                     \
    (out)[15] = ++flags.whole > (a);                                                               \
    (out)[16] = tagged.count++;                                                                    \
    (out)[17] = ++tagged.count > (a);                                                              \
    tagged.count = flags.whole = -(a) - 1;                                                         \
    (out)[18] = --tagged.count < -(a) - 1;                                                         \
    (out)[19] = (long)flags.whole-- * 3, (out)[19] += flags.whole;                                 \
    for (x = (a), (out)[13] = 0; x > 0 && (out)[13] < 100; x = 7 + x)                              \
      (out)[13]++;                                                                                 \
  } while (0)

static long hash(int seed) {
  for (int round = 0; round < 3; round++)
    seed = seed * 1103515245 + 12345;
  return seed / 65536;
}

static void expressions(void) {
  int a[N];
  long got[N][RESULTS], want[RESULTS];
  FILL(a, N, INT_MAX - i);
#pragma acc parallel loop copyin(a) copyout(got)
  for (int row = 0; row < N; row++)
    COMPUTE(got[row], a[row]);
  for (int row = 0; row < N; row++) {
    COMPUTE(want, a[row]);
    CHECK_EACH(RESULTS, got[row][i] == want[i]);
  }
}

/* Statements that the translator takes apart. */
static void headers_reductions_and_atomics(int step) {
  int sum = 0, product = 1, counts[2] = {0, 0};
  int want_sum = 0, want_product = 1;
#pragma acc parallel loop reduction(+ : sum) reduction(* : product) copy(counts)
  for (int i = step - 2; i < N * step; i = step + i) {
    sum += INT_MAX - i;
    product = product * (2 * i + 1);
#pragma acc atomic
    counts[step - 2] += INT_MAX - i;
#pragma acc atomic
    counts[step - 1] = i * INT_MAX + counts[step - 1];
  }
  int want_count = 0;
  for (int i = 0; i < N * step; i += step) {
    want_sum += INT_MAX - i;
    want_product *= 2 * i + 1;
    want_count += i * INT_MAX;
  }
  CHECK(sum == want_sum && product == want_product);
  CHECK(counts[0] == want_sum && counts[1] == want_count);
}

static void reduced_elements(void) {
  int sums[2] = {0, 0};
#pragma acc parallel loop gang copy(sums)
  for (int row = 0; row < 2; row++) {
#pragma acc loop vector reduction(+ : sums[row])
    for (int i = 0; i < 3; i++)
      sums[row] += INT_MAX - row;
  }
  CHECK_EACH(2, sums[i] == 3 * (INT_MAX - i));
}

typedef int LooseInt __attribute__((aligned(1)));

static void misaligned(void) {
  struct Tagged all[2] = {{0, INT_MAX}, {0, INT_MAX}};
  int grew[2];
#pragma acc parallel loop copy(all) copyout(grew)
  for (int i = 0; i < 2; i++) {
    LooseInt *count = (LooseInt *)((char *)&all[i] + 1);
    const int before = (*count)++;
    grew[i] = *count > before;
    *count -= 2;
  }
  CHECK_EACH(2, !grew[i] && all[i].count == INT_MAX - 1);
}

int main(void) {
  misaligned();
  reduced_elements();
  expressions();
  headers_reductions_and_atomics(2);
  return verdict();
}
