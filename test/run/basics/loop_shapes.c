// Every canonical loop runs each of its iterations once: up, down, strided, unsigned and empty.

#include "../check.h"
#include <limits.h>

enum { N = 500 };

static int visits[N];

/// Whether just these indices were visited, once each. Clears the record.
static int visited(int lowest, int highest, int stride) {
  int right = 1;
  for (int i = 0; i < N; i++) {
    right &= visits[i] == (i >= lowest && i <= highest && (i - lowest) % stride == 0);
    visits[i] = 0;
  }
  return right;
}

static void upwards(int stride) {
#pragma acc parallel loop
  for (int i = 3; i <= 400; ++i)
    visits[i]++;
  CHECK(visited(3, 400, 1));
#pragma acc parallel loop
  for (int i = 1; N > i; i = i + stride)
    visits[i]++;
  CHECK(visited(1, N - 1, stride));
#pragma acc parallel loop
  for (long i = -20; i != 20; i++)
    visits[i + 20]++;
  CHECK(visited(0, 39, 1));
}

static void downwards(int stride) {
  int i;
#pragma acc parallel loop
  for (i = N - 1; i >= 0; i--)
    visits[i]++;
  CHECK(visited(0, N - 1, 1));
#pragma acc parallel loop
  for (i = 100; i > 2; i -= stride)
    visits[i]++;
  CHECK(visited(9, 100, stride));
#pragma acc parallel loop
  for (i = 100; i >= 2; i += -stride)
    visits[i]++;
  CHECK(visited(2, 100, stride));
}

static void at_the_ends_of_a_type(void) {
#pragma acc parallel loop
  for (size_t i = N; i > 0; i--)
    visits[i - 1]++;
  CHECK(visited(0, N - 1, 1));
#pragma acc parallel loop
  for (unsigned i = UINT_MAX - 10; i < UINT_MAX; i++)
    visits[UINT_MAX - i]++;
  CHECK(visited(1, 10, 1));
#pragma acc parallel loop
  for (int i = INT_MAX - 10; i < INT_MAX; i++)
    visits[INT_MAX - i]++;
  CHECK(visited(1, 10, 1));
#pragma acc parallel loop
  for (int i = -2000000000; i < 2000000000; i += 1000000000)
    visits[i / 1000000000 + 2]++;
  CHECK(visited(0, 3, 1));
#pragma acc parallel loop
  for (signed char i = -100; i < 100; i += 2)
    visits[i + 100]++;
  CHECK(visited(0, 198, 2));
}

static void empty(int none) {
#pragma acc parallel loop
  for (int i = 0; i < none; i++)
    visits[i]++;
#pragma acc parallel loop
  for (unsigned i = 9; i < (unsigned)none; i += 2)
    visits[i]++;
#pragma acc parallel loop
  for (int i = none; i > 5; i--)
    visits[i]++;
  CHECK_EACH(N, visits[i] == 0);
}

int main(void) {
  upwards(7);
  downwards(7);
  at_the_ends_of_a_type();
  empty(0);
  return verdict();
}
