/* Packed structs and under-aligned typedefs work at any address, also through pointers. */
#include "../check.h"

#include <string.h>

enum { N = 50 };

struct Range {
  int low, high;
};

#pragma pack(push, 1)
struct Particle {
  char kind;
  double position[3];
  struct Range cells;
};
#pragma pack(pop)

typedef long __attribute__((aligned(1))) any_long;
typedef struct Range __attribute__((aligned(1))) any_range;

static double sum(const double *values, int count) {
  double total = 0;
  for (int k = 0; k < count; k++)
    total += values[k];
  return total;
}

static void widen(struct Range *range) {
  struct Range before = *range;
  range->low--;
  (*range).high = before.high + 1;
}

static void packed_members(void) {
  struct Particle particles[N];
  double sums[N];
  FILL(particles, N, (struct Particle){'p', {i, 1, 2}, {i, i}});
#pragma acc parallel loop copy(particles) copyout(sums)
  for (int i = 0; i < N; i++) {
    *(particles[i].position + 1) += 0.5;
    sums[i] = sum(particles[i].position, 3);
    widen(&particles[i].cells);
  }
  CHECK_EACH(N, sums[i] == i + 3.5 && particles[i].kind == 'p');
  CHECK_EACH(N, particles[i].cells.low == i - 1 && particles[i].cells.high == i + 1);
}

static void typedefs(void) {
  char bytes[3 + 2 * N * sizeof(long)];
  memset(bytes, 0, sizeof bytes);
#pragma acc parallel loop copy(bytes)
  for (int i = 0; i < N; i++) {
    any_long *values = (any_long *)(bytes + 3);
    values[i] += 1000L * i;
    ((any_range *)(values + N))[i].high = i;
  }
  const any_long *values = (any_long *)(bytes + 3);
  CHECK_EACH(N, values[i] == 1000L * i && ((const any_range *)(values + N))[i].high == i);
}

int main(void) {
  packed_members();
  typedefs();
  return verdict();
}
