// A million regions leak nothing.
// targets: emulate
// env: ACC_NOTIFY=0
// no-kernel, that is, no line for each launch

#include "../check.h"

#include <malloc.h>

#if !__GLIBC_PREREQ(2, 33)
#define mallinfo2 mallinfo
#endif

int main(void) {
  int value = 0, sum = 0;
  size_t settled = 0;
  for (int round = 0; round < 1000000; round++) {
    if (round == 1000)
      settled = mallinfo2().uordblks;
#pragma acc serial copy(value) reduction(+:sum) async(round % 3)
    sum += ++value % 2;
#pragma acc wait
  }
  CHECK(value == 1000000 && sum == 500000);
  CHECK(mallinfo2().uordblks < settled + 100000);
  return verdict();
}
