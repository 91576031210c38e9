// Where and when a reduction's result arrives, and that its bits do not vary.

#include "../check.h"

enum { N = 1000 };

static void into_a_present_variable(void) {
  int sum = 5, doubled = 0;
#pragma acc data copy(sum)
  {
    for (int round = 0; round < 2; round++) {
#pragma acc parallel loop reduction(+:sum)
      for (int i = 0; i < N; i++)
        sum++;
    }
#pragma acc serial copyout(doubled)
    doubled = 2 * sum;
  }
  CHECK(sum == 5 + 2 * N && doubled == 2 * sum);
}

static void on_two_queues_at_once(void) {
  int ones = 1, twos = 2;
#pragma acc parallel loop reduction(+:ones) async(1)
  for (int i = 0; i < N; i++)
    ones += 1;
#pragma acc parallel loop reduction(+:twos) async(2)
  for (int i = 0; i < N; i++)
    twos += 2;
#pragma acc wait
  CHECK(ones == N + 1 && twos == 2 * N + 2);
}

static void queued_one_after_another(void) {
  int sum = 0;
#pragma acc data copy(sum)
  {
    for (int round = 0; round < 5; round++) {
#pragma acc parallel loop reduction(+:sum) async(1)
      for (int i = 0; i < N; i++)
        sum += round;
    }
#pragma acc wait(1)
  }
  CHECK(sum == 10 * N);
}

static float alternating_sum(void) {
  float sum = 0;
#pragma acc parallel loop reduction(+:sum)
  for (int i = 1; i <= 100000; i++)
    sum += (i % 2 == 1 ? 1.0f : -1.0f) / (float)i;
  return sum;
}

static void the_same_bits_every_time(void) {
  const float first = alternating_sum();
  CHECK(first > 0.69f && first < 0.70f);
  CHECK_EACH(10, alternating_sum() == first);
}

int main(void) {
  into_a_present_variable();
  on_two_queues_at_once();
  queued_one_after_another();
  the_same_bits_every_time();
  return verdict();
}
