#include "mixing/rotate.h"

typedef struct {
  uint32_t words[2];
} Counter;

static const int Rotations[2] = {13, 5};

/* Only the host has it. */
int mixing_version(void);

inline uint32_t folded(Counter counter) { return counter.words[0] ^ counter.words[1]; }

static inline uint32_t mix(Counter counter) {
  struct Salt {
    char tag;
    uint32_t value;
  } __attribute__((packed));
  counter.words[0] += sizeof(struct Salt);
  for (int round = 0; round < 6; round++) {
    counter.words[0] += counter.words[1];
    counter.words[1] = rotate(counter.words[1], Rotations[round % 2]) ^ counter.words[0];
  }
  return folded(counter);
}
