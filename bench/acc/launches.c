// Tiny kernels on a queue: the cost of a launch.

#include "../workload.h"

static void count_up(int n, double *a) {
  for (int step = 0; step < LAUNCHES; step++) {
#pragma acc parallel loop present(a[0:n]) async(1)
    for (int i = 0; i < n; i++)
      a[i] += 1;
  }
#pragma acc wait(1)
}

int main(void) {
  int n = LAUNCH_LENGTH;
  double *a = random_doubles(n, 1);
  stopwatch watch = {0};
#pragma acc enter data copyin(a[0:n])
  while (lap(&watch))
    count_up(n, a);
#pragma acc exit data copyout(a[0:n])
  report(&watch, checksum_doubles(a, n));
}
