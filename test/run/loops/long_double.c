// long double data keeps the host's layout in arrays, structs and reductions.

#include "../check.h"

enum { N = 40 };

int main(void) {
  long double a[N], offset = 0.25L, sum = 1;
  struct {
    long double weight;
    int after;
  } record = {2, 3};
  FILL(a, N, -i / 2.0L);
#pragma acc parallel loop copy(a) copyin(record) reduction(+:sum)
  for (int i = 0; i < N; i++) {
    a[i] = a[i] * record.weight + offset + record.after;
    sum += a[i];
  }
  CHECK_EACH(N, a[i] == 3.25L - i);
  CHECK(sum == 1 + 3.25L * N - N * (N - 1) / 2);
  return verdict();
}
