/* A device cannot round as the host has been told to.
   fails-with: the program has changed the rounding mode */
#include <fenv.h>

int main(void) {
  double thirds[8];
  fesetround(FE_UPWARD);
#pragma acc parallel loop copyout(thirds)
  for (int i = 0; i < 8; i++)
    thirds[i] = i / 3.0;
  return thirds[0] != 0;
}
