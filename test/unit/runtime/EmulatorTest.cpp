// What only the emulator does.

#include "Harness.h"

#include <csignal>

namespace {

using Emulator = RuntimeTest;

TEST_F(Emulator, AKernelKnowsThatItIsOnTheDevice) {
  Ints answers;
  Directive("parallel").launch([&] {
    answers = {acc_on_device(acc_device_host), acc_on_device(acc_device_not_host),
               acc_on_device(acc_device_nvidia)};
  });
  EXPECT_EQ(answers, (Ints{0, 1, 1}));
}

TEST_F(Emulator, SynchronousWorkRunsOnlyWhenTheHostWaitsOrIsFarAhead) {
  int done = 0;
  const Deferring stretch;
  const auto step = [&] { Directive("parallel").launch([&] { ++done; }); };
  step();
  EXPECT_EQ(done, 0);
  for (int i = 1; i < 2000; ++i)
    step();
  EXPECT_GT(done, 0);
  EXPECT_LT(done, 2000);
  acc2cuda_synchronise();
  EXPECT_EQ(done, 2000);
}

TEST_F(Emulator, AutomaticGridsAreSmall) {
  Directive region("parallel");
  const acc2cuda_needs needs = {0, 1024, 0, 0};
  EXPECT_EQ(acc2cuda_nest_shape(&region, needs, 1, acc2cuda_loop(1 << 20)).grid[0], 12U);
  EXPECT_EQ(acc2cuda_nest_shape(&region, needs, 1, acc2cuda_sized(1 << 20, 99, 0)).grid[0], 99U);
}

TEST_F(Emulator, ACopyToHostMemoryAsIfItWereTheDevicesIsRefused) {
  int x = 0;
  int y = 0;
  EXPECT_FAULT(acc_memcpy_to_device(&x, &y, sizeof x), "not within one allocation of device 0");
}

void followAPoisonedPointer() {
  int *pointer = nullptr;
  Directive data("data");
  data.map(ACC2CUDA_CREATE, whole(pointer));
  Directive("parallel loop", 2, 14).launch([p = data.address(&pointer)] { **p = 1; });
  acc_wait_all();
}

TEST_F(Emulator, AKernelsFaultNamesItsRegionAndTheHostsIsLeftAlone) {
  EXPECT_FAULT(followAPoisonedPointer(), "device 0 failed: solve_kernel used an invalid "
                                         "address.*'parallel loop' at solver.c:14, on queue 2");
  EXPECT_EXIT((Directive("parallel").launch([] {}), std::raise(SIGSEGV)),
              testing::KilledBySignal(SIGSEGV), "");
}

} // namespace
