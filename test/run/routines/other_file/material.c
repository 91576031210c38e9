// Device code with no region of its own.

#include "material.h"

double density;

double mass_of(double volume) { return density * volume; }

void fill(double *values, int n, double value) {
#pragma acc loop vector
  for (int i = 0; i < n; i++)
    values[i] = value;
}
