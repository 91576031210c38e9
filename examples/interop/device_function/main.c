// Calls a __device__ function from a region.
//
// The routine directive declares it, and the driver does the device link.
//
// targets: gpu

#include <stdio.h>

#pragma acc routine seq
int count_bits(unsigned value);

int main(void) {
  int bits = 0;
#pragma acc parallel loop reduction(+:bits)
  for (unsigned value = 0; value < 1024; value++)
    bits += count_bits(value);
  printf("%d bits are set in the numbers below 1024\n", bits);
  return bits != 10 * 512;
}
