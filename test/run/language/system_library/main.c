/* Device code calls the inline functions of system headers, the C library's among them. */
#include "installed.h"

#include <stdlib.h>

#include "../../check.h"

#include <byteswap.h>
#include <endian.h>

extern uint32_t folded(Counter counter);

static uint32_t draw(int i) {
  if (i < 0) {
    fprintf(stderr, "no draw %d\n", abs(i));
    exit(1);
  }
  return mix((Counter){{i, 7}}) + htobe32(i) + bswap_16(i) + htole32(i);
}

int main(void) {
  uint32_t draws[100];
#pragma acc parallel loop copyout(draws)
  for (int i = 0; i < 100; i++)
    draws[i] = draw(i) + rotate(i, 3);
  CHECK_EACH(100, draws[i] == draw(i) + rotate(i, 3));
  return verdict();
}
