// Subscripts that wrap or narrow are not taken to be distinct, and sections are inferred for them.

#include "../check.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { N = 5000, BUCKETS = 256 };

static int last[BUCKETS], wanted[BUCKETS];

// Runs a loop in a region and on the host, and compares what the two leave in their buckets.
#define SAME_AS_HOST(...)                                                                          \
  do {                                                                                             \
    memset(last, 0, sizeof last);                                                                  \
    memset(wanted, 0, sizeof wanted);                                                              \
    int *to = last;                                                                                \
    _Pragma("acc kernels copy(to[0:BUCKETS])"){__VA_ARGS__} to = wanted;                           \
    __VA_ARGS__                                                                                    \
    CHECK_EACH(BUCKETS, last[i] == wanted[i]);                                                     \
  } while (0)

static void hashes(unsigned factor, uint64_t wide, unsigned head) {
  SAME_AS_HOST(for (int i = 0; i < N; i++) to[(uint32_t)(i * 2654435761L) >> 24] += i;);
  SAME_AS_HOST(for (unsigned i = 0; i < N; i++) to[i * factor / 0x1000000] += i;);
  SAME_AS_HOST(for (int i = 0; i < N; i++) to[(uint32_t)(i * wide)] += i;);
  SAME_AS_HOST(for (unsigned i = 0; i < N; i++) to[i * factor * factor] += i;);
  SAME_AS_HOST(for (uint64_t i = 0; i < N; i++)
                   to[(i * wide * wide * 4096 + i * factor * wide) >> 56] += i;);
  SAME_AS_HOST(for (unsigned i = 0; i < N; i++) {
    const unsigned at = i * factor;
    if (at < BUCKETS)
      to[at] += i;
  });
  SAME_AS_HOST(for (int i = 0; i < N; i++) {
    unsigned at = 0;
    at += i * wide;
    to[at] += i;
  });
  SAME_AS_HOST(for (unsigned i = head; i != head + 900; i++) to[i % BUCKETS] += 1;);
}

static void offsets(unsigned back, size_t wide_back, size_t limit) {
  double *a = calloc(N, sizeof *a);
  double *b = calloc(N, sizeof *b);
  const unsigned n = N;
  for (int i = 0; i < N; i++)
    a[i] = i;
#pragma acc kernels
  for (unsigned i = 1; i < n; i++)
    b[i] = a[i + back];
  CHECK_EACH(N - 1, b[i + 1] == i);

#pragma acc kernels
  for (unsigned i = 1; i < n; i++) {
    double sum = 0;
    for (unsigned j = i + back; j <= i; j++)
      sum += a[j];
    b[i] = sum;
  }
  CHECK_EACH(N - 1, b[i + 1] == 2 * i + 1);

#pragma acc kernels
  for (size_t i = 0; i < N; i++)
    if (i < limit)
      b[i] = -a[i];
  CHECK_EACH(N, b[i] == -i);

#pragma acc kernels
  for (unsigned i = 1; i < n; i++)
    a[i] = a[i + back] + 2;
  CHECK_EACH(N, a[i] == 2 * i);

#pragma acc kernels
  for (size_t i = 0; i < N / 2; i++)
    a[i + N / 2 + wide_back] = a[i] + 1;
  CHECK(a[N - 2] == 2);
  free(a);
  free(b);
}

int main(void) {
  hashes(1U << 26, (uint64_t)1 << 32, -400U);
  offsets(-1U, (size_t)-1, SIZE_MAX);
  return verdict();
}
