// cuRAND's default generator in C: each state gives the same numbers in a region as on the host.

#include "../check.h"
#include <math.h>
#include <openacc_curand.h>

enum { n = 64 };

struct particle {
  double speed;
  curandState_t random;
};

static void kick(struct particle *p) { p->speed = curand_normal_double(&p->random); }

int main(void) {
  struct particle particles[n];
  unsigned bits[n];
  float uniform[n];
#pragma acc kernels copyout(particles, bits, uniform)
  {
    for (int i = 0; i < n; i++) {
      curand_init(1234, i, 0, &particles[i].random);
      bits[i] = curand(&particles[i].random);
      uniform[i] = curand_uniform(&particles[i].random);
    }
    for (int i = 0; i < n; i++)
      kick(&particles[i]);
  }
  for (int i = 0; i < n; i++) {
    struct particle same;
    curand_init(1234, 0, 0, &same.random);
    skipahead_sequence(i, &same.random);
    CHECK(curand(&same.random) == bits[i] && (i == 0 || bits[i] != bits[i - 1]));
    CHECK(fabsf(curand_uniform(&same.random) - uniform[i]) < 1e-6F);
    kick(&same);
    CHECK(fabs(same.speed - particles[i].speed) < 1e-9);
    CHECK(curand(&same.random) == curand(&particles[i].random));
  }
  return verdict();
}
