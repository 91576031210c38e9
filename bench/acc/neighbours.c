// Lennard-Jones forces from neighbour lists: gathers, and a short reduction for each atom.

#include "../patterns.h"

static void interact(int n, const vector3 *place, const int *counts, const int *lists,
                     vector3 *force) {
  for (int step = 0; step < PATTERN_STEPS; step++) {
#pragma acc parallel loop default(present)
    for (int i = 0; i < n; i++) {
      double fx = 0, fy = 0, fz = 0;
#pragma acc loop reduction(+:fx, fy, fz)
      for (int k = 0; k < counts[i]; k++) {
        int j = lists[i * MAX_NEIGHBOURS + k];
        double dx = place[i].x - place[j].x;
        double dy = place[i].y - place[j].y;
        double dz = place[i].z - place[j].z;
        double square = dx * dx + dy * dy + dz * dz;
        if (square < 6.25) {
          double inverse = 1 / square, sixth = inverse * inverse * inverse;
          double push = inverse * sixth * (48 * sixth - 24);
          fx += push * dx;
          fy += push * dy;
          fz += push * dz;
        }
      }
      force[i].x = fx;
      force[i].y = fy;
      force[i].z = fz;
    }
  }
#pragma acc wait
}

int main(void) {
  int n = ATOMS, *counts = neighbour_counts(), *lists = neighbour_lists();
  vector3 *place = crystal(), *force = allocate(n, sizeof(vector3));
  stopwatch watch = {0};
#pragma acc enter data copyin(place[0:n], counts[0:n], lists[0:n*MAX_NEIGHBOURS]) create(force[0:n])
  while (lap(&watch))
    interact(n, place, counts, lists, force);
#pragma acc exit data copyout(force[0:n]) delete(place[0:n], counts[0:n], lists[0:n*MAX_NEIGHBOURS])
  report(&watch, checksum_vectors(force, n));
}
