// The first region differs within the tolerance, and the second beyond it.
// flags: -gpu=autocompare
// targets: emulate gpu
// fails-with: differs.c:18: error: in 'parallel loop' in main: 'a' differs
// fails-with: first at element 41
// fails-with: host:   1
// fails-with: 59 of its values differ by more than the tolerance, 1e-09

#include <openacc.h>

int main(void) {
  double a[100];
#pragma acc data create(a)
  {
#pragma acc parallel loop
    for (int i = 0; i < 100; ++i)
      a[i] = acc_on_device(acc_device_host) ? 1 : 1 + 1e-11;
#pragma acc parallel loop
    for (int i = 0; i < 100; ++i)
      a[i] = acc_on_device(acc_device_host) || i < 41 ? 1 : 1 + 1e-7;
  }
  return 0;
}
