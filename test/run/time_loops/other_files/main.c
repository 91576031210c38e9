// A loop does not wait between calls of another file's functions, unless one of them could tell.
//
// flags: -O2

#include "../../check.h"
#include "../launches.h"

enum { N = 100, Steps = 30 };

void add(int n, int *a, int amount);
void add_and_tell(int n, int *a, void (*tell)(void));

static int told;
static void tell(void) { told += is_watched && waits == 0; }

int main(void) {
  static int a[N];
  watch();
#pragma acc data copy(a)
  {
    waits = 0;
    for (int step = 0; step < Steps; step++) {
      add(N, a, 1);
      add(N, a, step);
    }
    CHECK(counted(&waits, 1));
    for (int step = 0; step < Steps; step++) {
      waits = 0;
      add(N, a, 1);
      add_and_tell(N, a, tell);
    }
  }
  CHECK(told == 0);
  CHECK_EACH(N, a[i] == 3 * Steps + Steps * (Steps - 1) / 2);
  return verdict();
}
