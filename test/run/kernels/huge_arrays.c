// An unsigned offset of 2^31 or more is no negative one, if the array is that long.
// env: ACC2CUDA_SHUFFLE=1

#define _DEFAULT_SOURCE
#include "../check.h"

#include <sys/mman.h>

enum { N = 3000 };

static const unsigned half = 1U << 31;

static void fill(unsigned char *a, unsigned offset, unsigned n) {
#pragma acc parallel loop
  for (unsigned i = 0; i < n; i++)
    a[i + offset] = i % 7;
}

static void raise_odd(unsigned char *a, unsigned offset, unsigned n) {
#pragma acc parallel loop
  for (unsigned i = 0; i < n; i++)
    if (a[i + offset] % 2)
      a[i + offset] += 10;
}

static void count_up(unsigned char *a, unsigned to, unsigned from, unsigned n) {
#pragma acc kernels copy(a[from:n + 1])
  for (unsigned i = 0; i < n; i++)
    a[i + to] = a[i + from] + 1;
}

static void count_down(unsigned char *to, const unsigned char *a, unsigned offset, unsigned n) {
#pragma acc kernels present(a[offset:n + 1])
  for (unsigned i = 0; i < n; i++)
    to[i] = a[i + offset] - 1;
}

int main(void) {
  const size_t size = (size_t)1 << 32;
  unsigned char *a =
      mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (!CHECK(a != MAP_FAILED))
    return verdict();

  fill(a, half + 5, N);
  CHECK_EACH(N, a[half + 5 + i] == i % 7);
  raise_odd(a, half + 5, N);
  CHECK_EACH(N, a[half + 5 + i] == i % 7 + i % 7 % 2 * 10);

  count_up(a, half, half - 1, N);
  CHECK_EACH(N, a[half + i] == (unsigned char)(i + 1));

#pragma acc data copy(a[half:N + 1])
  count_down(a + half + 1, a, half, N);
  CHECK_EACH(N, a[half + i] == (unsigned char)(1 - i));
  munmap(a, size);
  return verdict();
}
