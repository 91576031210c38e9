// declare in a function maps data until the function returns, by whichever way.

#include "../check.h"
#include <openacc.h>

enum { N = 32 };

static void add(const int *in, int *both, int *out, int leave_early) {
  int scratch[N];
#pragma acc declare copyin(in[0:N]) copy(both[0:N]) copyout(out[0:N]) create(scratch)
  CHECK(acc_is_present(scratch, sizeof scratch));
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    out[i] = scratch[i] = in[i] + both[i];
  if (leave_early)
    return;
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    both[i] = scratch[i];
}

static void copies(int leave_early) {
  int in[N], both[N], out[N];
  FILL(in, N, both[i] = i);
  add(in, both, out, leave_early);
  CHECK_EACH(N, out[i] == 2 * i && both[i] == (leave_early ? i : 2 * i));
  CHECK(!acc_is_present(out, sizeof out));
}

static void transfer(int *mapped, const int *device) {
#pragma acc declare present(mapped[0:N]) deviceptr(device)
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    mapped[i] = device[i];
}

static void present_and_deviceptr(void) {
  int from[N], to[N];
  FILL(from, N, 7 * i);
#pragma acc data copyin(from) copyout(to)
  transfer(to, acc_deviceptr(from));
  CHECK_EACH(N, to[i] == 7 * i);
}

int main(void) {
  copies(0);
  copies(1);
  present_and_deviceptr();
  return verdict();
}
