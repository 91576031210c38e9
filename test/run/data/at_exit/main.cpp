// Regions and transfers work in exit handlers and in globals' destructors, even those that were
// registered before the device started and before the file with the kernels was initialised.

#include "../../check.h"

#include <cstdlib>

enum { N = 1000 };

void addOne(int *values, int count);

static int values[N];
static int steps;

static void stepAndFetch() {
  addOne(values, N);
  steps++;
#pragma acc update self(values)
  CHECK_EACH(N, values[i] == steps);
}

static struct Last {
  ~Last() {
    stepAndFetch();
    CHECK(steps == 3);
    std::_Exit(verdict());
  }
} last;

int main() {
  std::atexit(stepAndFetch);
#pragma acc enter data copyin(values)
  stepAndFetch();
  return EXIT_FAILURE;
}
