// A loop that runs ahead of its tests ends at the step, and with the values, that the source says.
//
// flags: -O2

#include "../check.h"

#include <fenv.h>
#include <math.h>

enum { N = 300 };
static double x[N], y[N], z[N];

double dot(const double *one, const double *other) {
  double sum = 0;
#pragma acc parallel loop reduction(+:sum) present(one[0:N], other[0:N])
  for (int i = 0; i < N; i++)
    sum += one[i] * other[i];
  return sum;
}

void axpy(const double factor, const double *from, double *to) {
#pragma acc kernels loop independent present(from[0:N], to[0:N])
  for (int i = 0; i < N; i++)
    to[i] += factor * from[i];
}

static float mean(const double *values) { return dot(values, y) / N; }

static void start(void) {
  FILL(x, N, 0);
  FILL(y, N, 1);
  FILL(z, N, 0);
}

// Whichever of the two ends comes first, however near they are.
static void through_calls(int goal, int most) {
  start();
  int step, reached = 0;
  double last = -1;
#pragma acc data copy(x, y, z)
  for (step = 0; step < most; step++) {
    double one = dot(y, y) / N;
    axpy(one, y, x);
    float level = mean(x);
    if (sqrt(level) >= sqrt(goal)) {
      reached = step + 1;
      last = -level / one;
      axpy(last, y, z);
      break;
    }
    axpy(2 * one, y, z);
    last = level;
  }
  if (goal <= most)
    CHECK(reached == goal && step == goal - 1 && last == -goal && z[7] == goal - 2);
  else
    CHECK(reached == 0 && step == most && last == most && z[7] == 2 * most);
  CHECK(x[N - 1] == (goal < most ? goal : most));
}

// The test is the loop's own, pointers change places, and a rare branch looks at the results.
static void with_swaps(int goal) {
  start();
  double *now = x, *next = z, *older, top = 0, seen = 0, clock = 0;
  int steps = 0;
#pragma acc data copy(x, z)
  while (steps++ < 1000 && !(top >= goal)) {
    top = 0;
#pragma acc parallel loop reduction(max:top) present(now[0:N], next[0:N])
    for (int i = 0; i < N; i++)
      top = fmax(top, next[i] = now[i] + 1);
    older = now;
    now = next;
    next = older;
    clock += 0.5;
    if (steps % 50 == 0) {
      CHECK(top == steps);
      seen = top;
    }
  }
  CHECK(steps == goal + 1 && top == goal && clock == 0.5 * goal && seen == goal / 50 * 50);
  CHECK(now == (goal % 2 ? z : x) && now[5] == goal && next[5] == goal - 1);
}

// Each of two tests can end it, and a branch changes its way once.
static void two_exits(float first, float second) {
  start();
  int why = 0, step = 0;
#pragma acc data copy(x, y, z)
  do {
    axpy(1, y, x);
    if (mean(x) == first) {
      why = 1;
      break;
    }
    if (step < 20)
      axpy(1, y, z);
    else
      axpy(1, y, z), axpy(0, x, z);
    step++;
  } while (mean(z) != second);
  const int whole = first <= second ? first - 1 : second;
  CHECK(why == (first <= second) && step == whole && z[0] == whole && x[0] == whole + why);
}

// Data that is not present goes to and fro in each step, so none runs ahead.
static void with_copies(int goal) {
  start();
  double total = 0;
  while (total < goal * N) {
    total = 0;
#pragma acc parallel loop reduction(+:total) copy(x) copyout(z)
    for (int i = 0; i < N; i++)
      total += z[i] = ++x[i];
  }
  CHECK(x[3] == goal && z[3] == goal);
}

// A value outlives its slot.
static void carried_for_long(void) {
  start();
  double first = 0, sum = 0;
#pragma acc data copy(x, y)
  for (int step = 0; step < 1200; step++) {
    axpy(1, y, x);
    const double level = dot(x, y) / N;
    if (step == 2)
      first = level;
    sum += level;
  }
  CHECK(first == 3 && sum == 1200 * 1201 / 2);
}

int main(void) {
  feclearexcept(FE_ALL_EXCEPT);
  for (int goal = 1; goal < 130; goal += goal < 12 ? 1 : 13) {
    through_calls(goal, 1000);
    through_calls(goal, goal + goal % 3 - 1 + (goal == 1));
    with_swaps(goal);
    two_exits(goal, goal + goal % 5 - 2 + 2 * (goal < 3));
  }
  with_swaps(100);
  CHECK(!fetestexcept(FE_INVALID | FE_DIVBYZERO));
  with_copies(30);
  carried_for_long();
  start();
#pragma acc data copyin(y)
  CHECK(dot(y, y) == N && mean(y) == 1);
  return verdict();
}
