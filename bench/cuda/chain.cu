// The four loops as one kernel.

#include "../time_loops.h"
#include "baseline.h"

__global__ void advance(int n, const double *__restrict__ force, const double *__restrict__ mass,
                        double *__restrict__ acceleration, double *__restrict__ velocity,
                        double *__restrict__ position, double *energy) {
  double sum = 0;
  for (int i = global_x(); i < n; i += gridDim.x * BLOCK) {
    const double inertia = 1 + mass[i];
    acceleration[i] = force[i] / inertia;
    const double speed = velocity[i] += 0.01 * acceleration[i];
    position[i] += 0.01 * speed;
    sum += inertia * speed * speed;
  }
  reduce_block<Sum>(energy, sum);
}

int main() {
  const int n = MASSES;
  const double *force = to_device(random_doubles(n, 1), n),
               *mass = to_device(random_doubles(n, 2), n);
  double *acceleration = on_device<double>(n);
  double *velocity = to_device(random_doubles(n, 3), n),
         *position = to_device(random_doubles(n, 4), n);
  Result<double> result;
  double energy = 0;
  stopwatch watch{};
  while (lap(&watch))
    for (int step = 0; step < MASS_STEPS; step++) {
      advance<<<ceil_div(n, 4 * BLOCK), BLOCK>>>(n, force, mass, acceleration, velocity, position,
                                                 result.zeroed());
      energy = result.read();
    }
  report(&watch, energy + checksum_doubles(to_host(position, n), n));
}
