// What an asynchronous region copies back with no clause never undoes what the host stores next.

#include "../check.h"

namespace {

constexpr int N = 40;

int now = 0;
int force(int i) { return now + i; }

struct Stepper {
  int *values;
  int steps;
  int last;

  void step() {
#pragma acc parallel loop async
    for (int i = 0; i < N; i++)
      values[i] += force(i);
    steps++;
    now++;
  }

  void finish() {
#pragma acc serial async
    last = values[N - 1];
    steps = -steps;
  }
};

void interleave(int *values) {
#pragma acc kernels async
  for (int i = 0; i < N / 2; i++)
    values[2 * i] = 1;
  for (int i = 0; i < N / 2; i++)
    values[(2 * i) + 1] = 2;
#pragma acc wait
}

} // namespace

int main() {
  int values[N] = {};
  Stepper stepper = {values, 0, 0};
#pragma acc data copy(values)
  {
    for (int k = 0; k < 4; k++)
      stepper.step();
    stepper.finish();
#pragma acc wait
  }
  CHECK(now == 4 && stepper.steps == -4 && stepper.last == values[N - 1]);
  CHECK_EACH(N, values[i] == 6 + (4 * i));
  interleave(values);
  CHECK_EACH(N, values[i] == 1 + (i % 2));
  return verdict();
}
