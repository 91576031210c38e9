// What the emulator does beyond a GPU: it catches mistakes, and runs threads in a chosen order.

#include "Grid.h"

#include "threads.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <thread>

namespace acc2cuda::test {
namespace {

class Shuffled {
public:
  explicit Shuffled(const char *Seed) { setenv("ACC2CUDA_SHUFFLE", Seed, 1); }
  Shuffled(const Shuffled &) = delete;
  Shuffled &operator=(const Shuffled &) = delete;
  ~Shuffled() { unsetenv("ACC2CUDA_SHUFFLE"); }
};

__global__ void signIn(std::vector<int> &Order) {
  EXPECT_TRUE(emulator::insideKernel());
  Order.push_back(static_cast<int>(detail::thread_index<Gangs | Block>()));
}

std::vector<int> orderWithSeed(const char *Seed) {
  const Shuffled Setting(Seed);
  std::vector<int> Order;
  run(signIn, {{3, 2, 2}, {4, 2, 2}, 0}, &Order);
  return Order;
}

TEST(Emulator, ShufflesThreadsBySeed) {
  std::vector<int> Natural(192);
  std::iota(Natural.begin(), Natural.end(), 0);
  EXPECT_EQ(orderWithSeed(""), Natural);
  EXPECT_EQ(orderWithSeed("1"), orderWithSeed("1"));
  EXPECT_NE(orderWithSeed("1"), orderWithSeed("2"));
  EXPECT_TRUE(std::ranges::is_permutation(orderWithSeed("1"), Natural));
  EXPECT_FALSE(emulator::insideKernel());
}

__global__ void sumRoots(float &Result, acc2cuda_workspace Space) {
  float Mine = 0;
  for (const int At : spread<GridX>(below<int>(0, 20000)))
    Mine += std::sqrt(static_cast<float>(At)) * (At % 2 == 0 ? 1 : -1);
  reduce_gangs(Space, into<Sum>(Result, Mine));
}

float alternatingSum() {
  float Result = 0;
  unsigned Arrivals = 0;
  alignas(16) char Partials[100 * 20];
  run(sumRoots, {{100, 1, 1}, {64, 1, 1}, 0}, &Result,
      acc2cuda_workspace{&Arrivals, Partials, nullptr});
  return Result;
}

TEST(Emulator, ReducesToTheSameBitsInAnyOrder) {
  const float Expected = alternatingSum();
  EXPECT_NEAR(Expected, -71.09, 0.05);
  for (const char *Seed : {"1", "2", "3"}) {
    const Shuffled Setting(Seed);
    EXPECT_EQ(alternatingSum(), Expected);
  }
}

TEST(Emulator, RunsGridsOnSeveralHostThreads) {
  const float Expected = alternatingSum();
  const auto Work = [&] {
    for (int Round = 0; Round < 10; ++Round)
      EXPECT_EQ(alternatingSum(), Expected);
  };
  const std::jthread One(Work);
  const std::jthread Other(Work);
}

__global__ void readBeforeWriting(int *Seen) {
  int &Shared = gang_private<int, 0>();
  Seen[detail::thread_index<Gang>()] = Shared;
  Shared = 0;
}

TEST(Emulator, PoisonsSharedMemoryForEachBlock) {
  const Buffer<int> Seen(2);
  run(readBeforeWriting, {{2, 1, 1}, {1, 1, 1}, 0}, Seen.data());
  EXPECT_EQ(Seen.values(), (std::vector{-1, -1}));
}

__global__ void fillLargeArray(int &Total) {
  volatile char Large[500 << 10];
  for (volatile char &Byte : Large)
    Byte = 1;
  sync<Block>();
  Total += Large[0] + Large[sizeof Large - 1];
}

TEST(Emulator, HasRoomForLargePrivateArrays) {
  int Total = 0;
  run(fillLargeArray, {{1, 1, 1}, {4, 1, 1}, 0}, &Total);
  EXPECT_EQ(Total, 8);
}

template <unsigned Axes> __global__ void skipBarrier(unsigned Absent) {
  if (detail::thread_index<Block>() != Absent)
    sync<Axes>();
}

TEST(EmulatorDeathTest, StopsAtMistakes) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const acc2cuda_shape Shape = {{1, 1, 1}, {8, 2, 1}, 0};
  const auto Fails = testing::ExitedWithCode(EXIT_FAILURE);
  EXPECT_EXIT(run(skipBarrier<Block>, Shape, 0), Fails,
              "not reached by all.* 15 wait for the block.* 1 have finished");
  EXPECT_EXIT(run(skipBarrier<Vector>, Shape, 15), Fails,
              "7 wait for their warps.*thread .0, 1, 0.");
  EXPECT_EXIT(orderWithSeed("yes"), Fails, "ACC2CUDA_SHUFFLE is 'yes'");
}

} // namespace
} // namespace acc2cuda::test
