// A subscript goes round an array of 2^32 elements, in a loop whose bounds the host does not know.
// flags: -gpu=managed
// env: ACC2CUDA_SHUFFLE=1

#include "../check.h"

#include <stdlib.h>

enum { STEP = 1 << 27, PLACES = 32, TURNS = 7 };

struct Ring {
  unsigned char *restrict cells;
  unsigned count;
};

static void by_pointer(unsigned char *restrict cells, const struct Ring *ring) {
#pragma acc kernels
  for (unsigned i = 0; i < ring->count; i++)
    cells[i * STEP] = cells[i * STEP] * 3 + i;
}

int main(void) {
  struct Ring *ring = malloc(sizeof *ring);
  *ring = (struct Ring){malloc((size_t)1 << 32), PLACES * TURNS};
  unsigned char wanted[PLACES] = {0};
  for (unsigned i = 0; i < PLACES; i++)
    ring->cells[i * STEP] = 0;
  by_pointer(ring->cells, ring);
  for (unsigned i = 0; i < PLACES * TURNS; i++)
    wanted[i % PLACES] = wanted[i % PLACES] * 3 + i;
  CHECK_EACH(PLACES, ring->cells[(size_t)i * STEP] == wanted[i]);
  free(ring->cells);
  free(ring);
  return verdict();
}
