// Newton's law for many masses, as four large loops over the same arrays.

#include "../time_loops.h"

static double advance(int n, const double *force, const double *mass, double *acceleration,
                      double *velocity, double *position) {
  double energy = 0;
  for (int step = 0; step < MASS_STEPS; step++) {
#pragma acc parallel loop default(present)
    for (int i = 0; i < n; i++)
      acceleration[i] = force[i] / (1 + mass[i]);
#pragma acc parallel loop default(present)
    for (int i = 0; i < n; i++)
      velocity[i] += 0.01 * acceleration[i];
#pragma acc parallel loop default(present)
    for (int i = 0; i < n; i++)
      position[i] += 0.01 * velocity[i];
    energy = 0;
#pragma acc parallel loop reduction(+:energy) default(present)
    for (int i = 0; i < n; i++)
      energy += (1 + mass[i]) * velocity[i] * velocity[i];
  }
  return energy;
}

int main(void) {
  int n = MASSES;
  double *force = random_doubles(n, 1), *mass = random_doubles(n, 2), energy = 0;
  double *acceleration = allocate(n, sizeof(double));
  double *velocity = random_doubles(n, 3), *position = random_doubles(n, 4);
  stopwatch watch = {0};
#pragma acc data copyin(force[0:n], mass[0:n], velocity[0:n]) create(acceleration[0:n]) copy(position[0:n])
  while (lap(&watch))
    energy = advance(n, force, mass, acceleration, velocity, position);
  report(&watch, energy + checksum_doubles(position, n));
}
