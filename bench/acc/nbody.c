// Gravity between all pairs of bodies: arithmetic, with little memory traffic.

#include "../workload.h"

/// Both arrays hold every x, then every y, then every z.
static void attract(int n, const float *restrict place, float *restrict force) {
  for (int step = 0; step < BODY_STEPS; step++) {
#pragma acc parallel loop gang vector present(place[0:3*n], force[0:3*n])
    for (int i = 0; i < n; i++) {
      float fx = 0, fy = 0, fz = 0;
#pragma acc loop seq
      for (int j = 0; j < n; j++) {
        float dx = place[j] - place[i];
        float dy = place[n + j] - place[n + i];
        float dz = place[2 * n + j] - place[2 * n + i];
        float nearness = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + 1e-2f);
        float pull = nearness * nearness * nearness;
        fx += dx * pull;
        fy += dy * pull;
        fz += dz * pull;
      }
      force[i] = fx;
      force[n + i] = fy;
      force[2 * n + i] = fz;
    }
  }
}

int main(void) {
  int n = BODIES;
  float *place = random_floats(3 * n, 1), *force = random_floats(3 * n, 2);
  stopwatch watch = {0};
#pragma acc enter data copyin(place[0:3*n]) create(force[0:3*n])
  while (lap(&watch))
    attract(n, place, force);
#pragma acc exit data copyout(force[0:3*n]) delete(place[0:3*n])
  report(&watch, checksum_floats(force, 3 * n));
}
