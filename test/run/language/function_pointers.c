// A pointer to a function means the same on both sides, whichever made it.
#include "../check.h"

#include <math.h>

typedef double (*Law)(double);

static double gain = 3;
static double squared(double x) { return x * x; }
static double scaled(double x) { return gain * x; }
// No region calls it, so it does not matter that none could.
static double asked(double x) { return x + getchar(); }

struct Material {
  Law law;
  double strain;
};

static void from_host(void) {
  struct Material materials[] = {{squared, 4}, {scaled, 5}, {sqrt, 49}, {asked, 0}};
  double stress[3];
#pragma acc parallel loop copyin(materials) copyout(stress)
  for (int i = 0; i < 3; i++)
    stress[i] = materials[i].law(materials[i].strain);
  CHECK(stress[0] == 16 && stress[1] == 15 && stress[2] == 7);
}

static void to_host(void) {
  Law chosen[8];
  const Law usual = squared;
  int is_usual[8];
#pragma acc parallel loop copyout(chosen, is_usual)
  for (int i = 0; i < 8; i++) {
    chosen[i] = i % 2 ? squared : scaled;
    is_usual[i] = chosen[i] == usual && usual(2) == 4;
  }
  CHECK_EACH(8, is_usual[i] == i % 2);
  CHECK_EACH(8, chosen[i] == (i % 2 ? squared : scaled));
}

int main(void) {
  from_host();
  to_host();
  return verdict();
}
