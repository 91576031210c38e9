// A marked loop that accumulates into a scalar with no clause gives the host its total, as with
// nvc.
// env: ACC2CUDA_CHECK_IGNORE=conflict

#include "../check.h"

enum { N = 300 };

static int largest_product(int floor) {
  int largest = floor;
#pragma acc parallel loop
  for (int j = 0; j < N; j++) {
#pragma acc loop
    for (int i = 0; i < j; i++)
      largest = i * j > largest ? i * j : largest;
  }
  return largest;
}

static int count_under_gangs(void) {
  int count = 5;
#pragma acc parallel num_gangs(3) vector_length(32)
#pragma acc loop gang
  for (int j = 0; j < 7; j++) {
#pragma acc loop vector
    for (int i = 0; i < N; i++)
      count++;
  }
  return count;
}

static int tickets_taken(void) {
  int next = 0, holder[N];
#pragma acc parallel loop copyout(holder)
  for (int i = 0; i < N; i++) {
    int ticket;
#pragma acc atomic capture
    ticket = next++;
    holder[ticket] = i;
  }
  return next;
}

// These two are right as they stand, and the variable stays firstprivate.
static int sum_of_copies(void) {
  int by_gangs = 1, by_clause = 2;
#pragma acc parallel loop gang
  for (int i = 0; i < N; i++)
    by_gangs += i;
#pragma acc parallel loop firstprivate(by_clause)
  for (int i = 0; i < N; i++)
    by_clause += i;
  return by_gangs + by_clause;
}

int main(void) {
  CHECK(largest_product(0) == (N - 1) * (N - 2));
  CHECK(largest_product(N * N) == N * N);
  CHECK(count_under_gangs() == 5 + 7 * N);
  CHECK(tickets_taken() == N);
  CHECK(sum_of_copies() == 3);
  return verdict();
}
