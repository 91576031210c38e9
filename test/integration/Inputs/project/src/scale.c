/* Calls a routine of another file, which takes a device link. */

#include <scale.h>

#pragma acc routine seq
int times(int value, int factor);

void scale(int *values, int count) {
#pragma acc parallel loop present(values[0 : count])
  for (int i = 0; i < count; i++)
    values[i] = times(values[i], FACTOR);
}
