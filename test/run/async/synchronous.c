// ACC_SYNCHRONOUS hides a missing wait, which is how a user tells that one is missing.
// env: ACC_SYNCHRONOUS=1

#include "../check.h"

enum { N = 1000 };

int main(void) {
  static int a[N];
#pragma acc parallel loop copyout(a) async(1)
  for (int i = 0; i < N; i++)
    a[i] = i;
  CHECK_EACH(N, a[i] == i);
  return verdict();
}
