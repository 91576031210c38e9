// A pointer from acc_malloc needs no clause, wherever it is kept, and draws no warning.
// flags: -acc=strict

#include "../check.h"
#include <openacc.h>

constexpr int n = 64;

static int *allocate() { return static_cast<int *>(acc_malloc(n * sizeof(int))); }

struct Field {
  int *values = allocate();

  void fill() {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      values[i] = i;
  }
};

static int *const rows[2] = {allocate(), allocate()};
static void store(int i, int value) { rows[1][i] = value; }

int main() {
  Field field;
  field.fill();
#pragma acc parallel loop copyin(rows)
  for (int i = 0; i < n; i++)
    store(i, 2 * field.values[i]);
  int result[n];
  acc_memcpy_from_device(result, rows[1], sizeof result);
  CHECK_EACH(n, result[i] == 2 * i);
  return verdict();
}
