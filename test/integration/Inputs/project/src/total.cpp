// The part in C++.

#include <scale.h>

int total(const int *values, int count) {
  int sum = 0;
#pragma acc parallel loop present(values[0 : count]) reduction(+ : sum)
  for (int i = 0; i < count; i++)
    sum += values[i];
  return sum;
}
