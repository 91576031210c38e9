// Under -fno-strict-aliasing, arrays of different types may be the same memory.
// flags: -fno-strict-aliasing

#include "../check.h"

#include <stdint.h>

enum { N = 3000 };

static void widen(int64_t *to, const int32_t *from) {
#pragma acc kernels present(to[0 : N])
  for (int i = N - 1; i >= 0; i--)
    to[i] = from[i];
}

int main(void) {
  static int64_t wide[N];
  int32_t *narrow = (int32_t *)wide;
  for (int i = 0; i < N; i++)
    narrow[i] = i;
#pragma acc data copy(wide)
  widen(wide, narrow);
  CHECK_EACH(N, wide[i] == i);
  return verdict();
}
