// printf's result and %n count characters in a file that nvcc compiles too.
// flags: -acc-device-compiler=nvcc
#include "../check.h"

static int show(int i) { return printf("%*s", i, ""); }

int main() {
  int lengths[8], stored[8];
#pragma acc parallel loop copyout(lengths, stored)
  for (int i = 0; i < 8; i++) {
    lengths[i] = show(i) + fprintf(stdout, "%c", ' ');
    printf("%*s%n", 2 * i, "", &stored[i]);
  }
  CHECK_EACH(8, lengths[i] == i + 1 && stored[i] == 2 * i);
  return verdict();
}
