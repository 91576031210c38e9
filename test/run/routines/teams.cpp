// What the threads that enter a routine, or run a gang's code, together must do only once.

#include "../check.h"

enum { N = 40 };

#pragma acc routine vector
static void increment(int *count) { ++*count; }

#pragma acc routine worker
static int incremented_twice(int value) {
  increment(&value);
#pragma acc loop worker
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    value++;
  }
  return value - N + 1;
}

static void a_routine_with_no_loop_and_a_shared_parameter() {
  int counts[N] = {}, results[N];
#pragma acc parallel loop gang copy(counts) copyout(results)
  for (int i = 0; i < N; i++) {
    increment(&counts[i]);
    results[i] = incremented_twice(i);
  }
  CHECK_EACH(N, counts[i] == 1 && results[i] == i + 2);
}

static void an_index_that_the_lanes_share() {
  int out[N] = {};
#pragma acc parallel num_gangs(1) copy(out)
  for (int turn = 0; turn < 6; turn++) {
    increment(&turn);
#pragma acc loop vector
    for (int i = 0; i < N; i++)
      out[i] += turn;
  }
  CHECK_EACH(N, out[i] == 1 + 3 + 5);
}

static void a_lambda_that_only_reads_what_it_captures() {
  int values[N] = {};
  int *out = values;
#pragma acc parallel loop copy(out[0 : N])
  for (int i = 0; i < N; i++)
    [&] { out[i] = 2 * i; }();
  CHECK_EACH(N, values[i] == 2 * i);
}

#pragma acc routine vector
static void advance(int *__restrict *cursor) { ++*cursor; }

static void a_pointer_that_the_lanes_share() {
  int values[N] = {};
  int *__restrict rest = values;
#pragma acc parallel num_gangs(1) copy(rest[0 : N])
  {
    advance(&rest);
#pragma acc loop vector
    for (int i = 0; i < N - 1; i++)
      rest[i]++;
  }
  CHECK_EACH(N, values[i] == (i > 0));
}

static void a_reduction_into_a_private_copy() {
  int sum = 7, out[N];
#pragma acc parallel copyout(out)
  {
    const int seen = sum++;
#pragma acc loop gang private(sum)
    for (int i = 0; i < N; i++) {
      sum = seen;
#pragma acc loop vector reduction(+ : sum)
      for (int k = 0; k < i; k++)
        sum++;
      out[i] = sum;
    }
  }
  CHECK_EACH(N, out[i] == 7 + i);
  CHECK(sum == 7);
}

int main() {
  a_routine_with_no_loop_and_a_shared_parameter();
  an_index_that_the_lanes_share();
  a_lambda_that_only_reads_what_it_captures();
  a_reduction_into_a_private_copy();
  a_pointer_that_the_lanes_share();
  return verdict();
}
