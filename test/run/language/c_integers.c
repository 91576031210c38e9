/* Wide bit-fields and enumerators beyond an int are computed as the host computes them. */
#include "../check.h"

struct Key {
  unsigned long cell : 40;
};
enum Flags { FIRST = 1, LAST = 0x80000000U };

#define COMPUTE(out, key)                                                                          \
  do {                                                                                             \
    (out)[0] = (key).cell + 1;                                                                     \
    (out)[1] = ((key).cell << 8) >> 8;                                                             \
    (out)[2] = ~(key).cell;                                                                        \
    (out)[3] = (key).cell + 1UL;                                                                   \
    (out)[4] = (key).cell & ~FIRST;                                                                \
    (out)[5] = FIRST - 2 < 0;                                                                      \
    (out)[6] = "text"[(key).cell % 4];                                                             \
  } while (0)

int main(void) {
  const struct Key key = {0xffffffffffUL};
  unsigned long got[7], want[7];
#pragma acc serial copyout(got)
  COMPUTE(got, key);
  COMPUTE(want, key);
  CHECK_EACH(7, got[i] == want[i]);
  return verdict();
}
