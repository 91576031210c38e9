// What the threads that enter a routine, or run a gang's code, together must do only once.
// env: ACC2CUDA_CHECK_IGNORE=conflict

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

#pragma acc routine vector
static int length(const int *size) { return *size; }

static void a_result_that_later_kernels_use() {
  int size = N, out[N] = {};
#pragma acc parallel copy(out) copyin(size)
  {
    int count = length(&size);
#pragma acc loop gang vector
    for (int i = 0; i < count; i++)
      out[i] = count;
    [&] { count++; }();
  }
  CHECK_EACH(N, out[i] == N);
}

static void a_temporary_whose_address_is_taken_elsewhere() {
  int values[N] = {}, *out = values, twice = 0;
  int &alias = twice;
#pragma acc parallel loop gang worker copy(out[0 : N], twice)
  for (int i = 0; i < N; i++) {
    twice = out[i] + 2 * i;
#pragma acc loop vector
    for (int k = 0; k < 1; k++)
      out[i + k] = twice;
  }
  alias = 0;
  CHECK_EACH(N, values[i] == 2 * i);
}

static void an_element_that_the_loop_does_not_reduce_into() {
  struct {
    int totals[1], values[N];
  } both = {{3}, {}};
#pragma acc parallel loop reduction(+ : both.totals[0]) copy(both)
  for (int i = 0; i < N; i++)
    both.values[i] = i;
  CHECK_EACH(N, both.values[i] == i && both.totals[0] == 3);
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

// The lambda keeps the outer loop on the device, where every lane counts its own steps.
static void a_captured_index_around_parallel_loops() {
  int out[N] = {};
#pragma acc kernels copy(out)
  for (int step = 1; step < 4; step++) {
    for (int i = 1; i < N; i++)
      out[i] += [&] { return step; }();
    out[0]++;
  }
  CHECK_EACH(N, out[i] == (i == 0 ? 3 : 6));
}

int main() {
  a_routine_with_no_loop_and_a_shared_parameter();
  an_index_that_the_lanes_share();
  a_lambda_that_only_reads_what_it_captures();
  a_reduction_into_a_private_copy();
  a_pointer_that_the_lanes_share();
  a_result_that_later_kernels_use();
  a_temporary_whose_address_is_taken_elsewhere();
  an_element_that_the_loop_does_not_reduce_into();
  a_captured_index_around_parallel_loops();
  return verdict();
}
