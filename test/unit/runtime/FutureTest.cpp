// Futures and speculation, where a test can see what a program cannot: how far the host has run.

#include "Harness.h"
#include "acc2cuda/device/futures.h"

#include <cmath>

namespace {

int kernelsRun = 0;

void addOne(const void * /*function*/, void **arguments) {
  if (acc2cuda::is_cancelled(*static_cast<acc2cuda_guard *>(arguments[0])))
    return;
  ++kernelsRun;
  acc2cuda::keep(*static_cast<acc2cuda_keeper *>(arguments[1]),
                 acc2cuda::value_of<double>(*static_cast<acc2cuda_future *>(arguments[2])) + 1);
}

double plusOne(double start) {
  constexpr acc2cuda_shape shape = {{1, 1, 1}, {1, 1, 1}};
  Directive region("parallel");
  acc2cuda_guard guard = acc2cuda_guard_for(&region, shape);
  acc2cuda_keeper keeper = acc2cuda_keep(&region, 1);
  acc2cuda_future future = acc2cuda_future_of(start);
  void *arguments[] = {&guard, &keeper, &future};
  const acc2cuda_size sizes[] = {sizeof guard, sizeof keeper, sizeof future};
  const acc2cuda_kernel kernel = {"addOne", &kernelsRun, addOne, arguments, sizes, 3};
  acc2cuda_launch(&region, shape, &kernel);
  return acc2cuda_result(&region, 0);
}

struct Keeping : Deferring {
  Keeping() {
    kernelsRun = 0;
    acc2cuda_begin_keeping();
  }
  Keeping(const Keeping &) = delete;
  Keeping &operator=(const Keeping &) = delete;
  ~Keeping() { acc2cuda_end_keeping(); }
};

/// Counts up to `goal`, and returns how many steps the host began.
int stepsBegun(int goal, const std::function<void()> &eachStep) {
  const Keeping keeping;
  double count = 0;
  int begun = 0;
  int step = 0;
  for (; acc2cuda_guess(0, 1, count, "<", goal, 2, ACC2CUDA_RESTORE(count), ACC2CUDA_RESTORE(step));
       ++step, ++begun) {
    count = plusOne(count);
    eachStep();
  }
  EXPECT_EQ(acc2cuda_value(count), goal);
  EXPECT_EQ(step, goal);
  acc2cuda_synchronise();
  EXPECT_EQ(kernelsRun, goal);
  return begun;
}

TEST(Futures, WaitOnlyForTheHost) {
  EXPECT_EQ(plusOne(2), 3);
  const Keeping keeping;
  const float third = acc2cuda_computef(1, '/', static_cast<float>(plusOne(2)));
  const double last = acc2cuda_sqrt(plusOne(third));
  EXPECT_EQ(kernelsRun, 0);
  EXPECT_EQ(acc2cuda_value(last), std::sqrt((1.0F / 3) + 1.0));
}

TEST(Futures, TakeMoreArithmeticThanAKernelCan) {
  const Keeping keeping;
  double value = plusOne(0);
  for (int i = 0; i < 20; ++i)
    value = acc2cuda_compute(value, '*', 2);
  EXPECT_EQ(acc2cuda_value(value), 1 << 20);
}

TEST(Speculation, RunsAheadOnlyOfStepsThatJustLaunch) {
  const int begun = stepsBegun(200, [] {});
  EXPECT_GT(begun, 200);
  EXPECT_LT(begun, 300);
  EXPECT_EQ(stepsBegun(3, [] {}), 3);
  EXPECT_EQ(stepsBegun(200, [] { acc2cuda_value(1); }), 200);
  EXPECT_EQ(stepsBegun(200, [] { Directive("parallel").launch([] {}); }), 200);
}

} // namespace
