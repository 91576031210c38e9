// A large array from malloc sent to the device and back: the cost of transfers.

#include "../workload.h"

static void count_up(int n, double *a) {
  for (int trip = 0; trip < TRIPS; trip++) {
#pragma acc parallel loop copy(a[0:n])
    for (int i = 0; i < n; i++)
      a[i] += 1;
  }
}

int main(void) {
  int n = TRIP_LENGTH;
  double *a = random_doubles(n, 1);
  stopwatch watch = {0};
  while (lap(&watch))
    count_up(n, a);
  report(&watch, checksum_doubles(a, n));
}
