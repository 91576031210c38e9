/* Subscripts made from one distance between pointers stay apart, which ptxas needs help with. */
#include "../check.h"

enum { ORIGIN = 939, COUNT = 30, SIZE = 1000 };

static void gather(const unsigned *a, const unsigned *picks, unsigned *near, unsigned *far) {
#pragma acc parallel loop copyin(a[0 : SIZE], picks[0 : COUNT]) copy(near[0 : COUNT], far[0 : COUNT])
  for (int i = 0; i < COUNT; i++) {
    const unsigned *p = &a[ORIGIN] + picks[i];
    near[(int)(p - &a[ORIGIN])] = *p;
    const unsigned twice = a[ORIGIN + (int)(p - &a[ORIGIN]) * 2];
    if (twice > far[(int)(p - &a[ORIGIN])])
      far[(int)(p - &a[ORIGIN])] = twice;
    near[(int)(p - &a[ORIGIN])] += a[ORIGIN + (int)(p - &a[ORIGIN])];
  }
}

int main(void) {
  unsigned a[SIZE], picks[COUNT], near[COUNT] = {0}, far[COUNT] = {0};
  FILL(a, SIZE, 7 * i);
  FILL(picks, COUNT, COUNT - 1 - i);
  gather(a, picks, near, far);
  CHECK_EACH(COUNT, near[i] == 2 * a[ORIGIN + i] && far[i] == a[ORIGIN + 2 * i]);
  return verdict();
}
