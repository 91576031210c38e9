// Sequential loops keep their order and their ends when their loads are made in batches, and each
// thread's work arrays stay its own in shared memory.

#include "../check.h"
#include "../sizes.h"

enum { MostLevels = 70 };

// The second loop ends when its index wraps.
#define SWEEPS(down, out)                                                                          \
  down[0] = a[column];                                                                             \
  for (int k = 1; k < levels; k++)                                                                 \
    down[k] = down[k - 1] * 3 + a[k * n + column] * b[k * n + column];                             \
  unsigned above = 0;                                                                              \
  for (unsigned k = levels - 1; k < (unsigned)levels; k--) {                                       \
    above = above * 5 + down[k] + b[k * n + column];                                               \
    out[k * n + column] = above;                                                                   \
  }

static void sweep(int n, int levels, const unsigned *restrict a, const unsigned char *restrict b,
                  unsigned *restrict out) {
#pragma acc parallel loop copyin(a[0:levels * n], b[0:levels * n]) copyout(out[0:levels * n])
  for (int column = 0; column < n; column++) {
    unsigned work[MostLevels];
    SWEEPS(work, out)
  }
}

static void columns(int n, int levels) {
  const int size = levels * n;
  unsigned *a = ZEROS(unsigned, size), *out = ZEROS(unsigned, size), work[MostLevels];
  unsigned *expected = ZEROS(unsigned, size);
  unsigned char *b = ZEROS(unsigned char, size);
  FILL(a, size, scattered(i, 100000));
  FILL(b, size, (unsigned char)scattered(i, 251));
  sweep(n, levels, a, b, out);
  for (int column = 0; column < n; column++) {
    SWEEPS(work, expected)
  }
  CHECK_EACH(size, out[i] == expected[i]);
  free(a), free(b), free(out), free(expected);
}

static unsigned pull(int sources, const unsigned *u, const short *u_2, int i) {
  unsigned sum = 0;
  for (int k = 0; k < sources; k++)
    sum = sum * 3 + (u[k + 1] - u[k]) * i + u_2[k];
  return sum;
}

// The last block has idle threads, which help to load and must add nothing. One array has the name
// that a second load of the other could get.
static void all_pairs(int n, int sources) {
  unsigned *u = ZEROS(unsigned, sources + 1), *out = ZEROS(unsigned, n);
  short *u_2 = ZEROS(short, sources);
  int count = 0;
  FILL(u, sources + 1, scattered(i, 100000));
  FILL(u_2, sources, (short)scattered(i, 999));
#pragma acc parallel loop reduction(+:count) copyin(u[0:sources + 1], u_2[0:sources]) copy(out[0:n])
  for (int i = 0; i < n; i++) {
    unsigned sum = 0;
    for (int k = 0; k < sources; k++)
      sum = sum * 3 + (u[k + 1] - u[k]) * i + u_2[k];
    out[i] += sum;
    count++;
  }
  CHECK(count == n);
  CHECK_EACH(n, out[i] == pull(sources, u, u_2, i));
  free(u), free(u_2), free(out);
}

int main(void) {
  columns(33, 1);
  columns(33, 17);
  columns(by_device(431, 40001), MostLevels);
  all_pairs(131, 0);
  all_pairs(131, 127);
  all_pairs(by_device(131, 40001), 513);
  return verdict();
}
