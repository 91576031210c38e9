// k-means clustering: reductions into arrays, at subscripts that depend on the data.

#include "../patterns.h"

static void cluster(int n, const double *points, double *centres) {
  for (int step = 0; step < PATTERN_STEPS; step++) {
    double sums[CLUSTERS * DIMENSIONS] = {0};
    int members[CLUSTERS] = {0};
#pragma acc parallel loop reduction(+:sums, members) present(points[0:n*DIMENSIONS]) copyin(centres[0:CLUSTERS*DIMENSIONS])
    for (int p = 0; p < n; p++) {
      int nearest = 0;
      double shortest = 1e30;
      for (int c = 0; c < CLUSTERS; c++) {
        double distance = 0;
        for (int d = 0; d < DIMENSIONS; d++)
          distance += (points[p * DIMENSIONS + d] - centres[c * DIMENSIONS + d]) *
                      (points[p * DIMENSIONS + d] - centres[c * DIMENSIONS + d]);
        if (distance < shortest) {
          shortest = distance;
          nearest = c;
        }
      }
      for (int d = 0; d < DIMENSIONS; d++)
        sums[nearest * DIMENSIONS + d] += points[p * DIMENSIONS + d];
      members[nearest]++;
    }
    for (int i = 0; i < CLUSTERS * DIMENSIONS; i++)
      centres[i] = sums[i] / members[i / DIMENSIONS];
  }
}

int main(void) {
  int n = POINTS;
  // With one seed, the centres start at the first points, so no cluster is empty.
  double *points = random_doubles(n * DIMENSIONS, 1);
  double *centres = random_doubles(CLUSTERS * DIMENSIONS, 1);
  stopwatch watch = {0};
#pragma acc enter data copyin(points[0:n*DIMENSIONS])
  while (lap(&watch))
    cluster(n, points, centres);
#pragma acc exit data delete(points[0:n*DIMENSIONS])
  report(&watch, checksum_doubles(centres, CLUSTERS * DIMENSIONS));
}
