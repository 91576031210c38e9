// What only the CUDA backend does. FakeCuda.cpp stands in for an H100.

#include "FakeCuda.h"
#include "Harness.h"

#include "acc2cuda/device/output.h"

#include <cuda_runtime_api.h>

#include <array>
#include <cstring>
#include <ranges>
#include <thread>

namespace {

using Cuda = RuntimeTest;
using Shapes = RuntimeTest;

void runAheadIntoAFault() {
  const Deferring stretch;
  for (const int line : {21, 22, 21})
    Directive("parallel loop", ACC2CUDA_SYNC, line).launch(hitBadAddress);
  Directive("kernels", 4, 23).launch([] {});
  Directive("wait", ACC2CUDA_SYNC, 30).wait(4);
}

TEST_F(Cuda, AFaultNamesEveryKernelThatItMayComeFrom) {
  EXPECT_FAULT(runAheadIntoAFault(),
               "solver.c:30: error: in 'wait' in solve: device 0 failed: illegal access.*\n"
               "  it may come from kernel solve_kernel, of 'parallel loop' at solver.c:21\n"
               "  it may come from kernel solve_kernel, of 'parallel loop' at solver.c:22\n"
               "  it may come from kernel solve_kernel, of 'kernels' at solver.c:23, on queue 4\n");
}

void runAheadIntoAFaultAndExit() {
  const Deferring stretch;
  Directive("parallel").launch(hitBadAddress);
  std::exit(0);
}

TEST_F(Cuda, AFaultInTheLastKernelIsFoundAtExit) {
  EXPECT_FAULT(runAheadIntoAFaultAndExit(), "device 0 failed.*'parallel' at solver.c:10");
}

/// Launches that note their numbers, in one stretch.
void launchInOrder(Ints &log, int count, int queue = ACC2CUDA_SYNC) {
  const Deferring stretch;
  for (int i = 0; i < count; ++i)
    Directive("parallel", queue).launch([&log, i] { log.push_back(i); });
}

TEST_F(Cuda, LaunchesThatRecurBecomeOneGraphWithNewArguments) {
  for (const int queue : {int{ACC2CUDA_SYNC}, 5}) {
    Ints log;
    fakeGraphCalls = {};
    launchInOrder(log, 1000, queue);
    // The program may wait by itself.
    cudaDeviceSynchronize();
    EXPECT_TRUE(std::ranges::equal(log, std::views::iota(0, 1000)));
    EXPECT_EQ(fakeGraphCalls.made, 1);
    EXPECT_GT(fakeGraphCalls.launched, 15);
    EXPECT_GT(fakeGraphCalls.patched, 0);
  }
}

TEST_F(Cuda, NoGraphIsMadeForOneUseOrForTheProgramsStream) {
  Ints log;
  fakeGraphCalls = {};
  for (int count = 1; count < 48; ++count)
    launchInOrder(log, count, 6);
  acc_get_cuda_stream(7);
  launchInOrder(log, 1000, 7);
  acc_wait_all();
  EXPECT_EQ(fakeGraphCalls.made, 0);
}

TEST_F(Cuda, GraphsAreBoundedInNumber) {
  Ints log;
  fakeGraphCalls = {};
  for (int queue = 100; queue < 300; ++queue) {
    launchInOrder(log, 150, queue);
    acc_wait(queue);
  }
  EXPECT_EQ(fakeGraphCalls.made, 200);
  EXPECT_GT(fakeGraphCalls.destroyed, 100);
}

TEST_F(Cuda, TheProgramsOwnCallsGoToTheChosenDevice) {
  int current = 0;
  acc_init(acc_device_nvidia);
  acc_set_device_num(1, acc_device_nvidia);
  acc_wait_device(1, 0);
  cudaGetDevice(&current);
  EXPECT_EQ(current, 1);
}

TEST_F(Cuda, WaitingForAQueuesStreamIsEnough) {
  Ints a = {1};
  auto *stream = static_cast<cudaStream_t>(acc_get_cuda_stream(30));
  Directive("parallel", 30).map(ACC2CUDA_COPY, a).add(a, 1);
  cudaStreamSynchronize(stream);
  EXPECT_EQ(a[0], 2);
}

TEST_F(Cuda, AWaitThroughCudaCompletesEarlierDownloads) {
  Ints a = {1};
  Directive("parallel", 31).map(ACC2CUDA_COPY, a).add(a, 1);
  cudaDeviceSynchronize();
  EXPECT_EQ(a[0], 2);
  a[0] = 10;
  acc_wait(31);
  EXPECT_EQ(a[0], 10);

  Directive("parallel", 32).map(ACC2CUDA_COPY, a).add(a, 1);
  cudaStreamSynchronize(static_cast<cudaStream_t>(acc_get_cuda_stream(32)));
  EXPECT_EQ(a[0], 11);

  Directive("parallel", 33).map(ACC2CUDA_COPY, a).add(a, 1);
  Directive("wait", 32).wait(33);
  cudaStreamSynchronize(static_cast<cudaStream_t>(acc_get_cuda_stream(32)));
  EXPECT_EQ(a[0], 12);
}

acc2cuda::output::Channel *channel;

/// What a kernel's printf does, for arguments that are already promoted.
template <bool IsCounted = false, typename... Values>
int print(const char *format, Values... values) {
  std::array<acc2cuda::output::Argument, sizeof...(Values) + 1> arguments = {};
  [[maybe_unused]] size_t count = 0;
  (std::memcpy(&arguments[count++], static_cast<const void *>(&values), sizeof values), ...);
  return acc2cuda::output::print(*channel, acc2cuda::output::ToStdout,
                                 {format, arguments.data(), sizeof...(Values), ~0U}, IsCounted);
}

std::string outputOf(const std::function<void()> &kernel) {
  acc2cuda_bind_output(static_cast<const void *>(&channel));
  testing::internal::CaptureStdout();
  Directive("parallel").launch(kernel);
  return testing::internal::GetCapturedStdout();
}

TEST_F(Cuda, AKernelsPrintfHasTheHostsFormats) {
  const std::array unterminated = {'a', 'b'};
  EXPECT_EQ(outputOf([&] {
              print("%zu %td %hhd|", size_t{5000000000}, ptrdiff_t{-5000000000}, 300);
              print("%*d|%*d|%0*d|%.*f|%.*f|", 3, 1, -3, 2, 3, 4, 1, 0.75, -1, 0.5);
              print("%.20Lf|%c|%%|%p|", 0.1L, int{'x'}, std::bit_cast<void *>(size_t{16}));
              print("%5s|%.2s|%s|%ls|", "abc", unterminated.data(), "", L"wide");
              print("%2$s %1$*3$d", 7, "eight letters and more", 2);
            }),
            "5000000000 -5000000000 44|  1|2  |004|0.8|0.500000|0.10000000000000000000|x|%|0x10|"
            "  abc|ab||wide|eight letters and more  7");
}

TEST_F(Cuda, AKernelsPrintfCountsItsCharacters) {
  int first = -1;
  std::array<signed char, 2> narrow = {-1, -1};
  long last = -1;
  int all = -1;
  EXPECT_EQ(outputOf([&] {
              all = print<true>("%n%5d%hhn|%s%ln.", &first, 7, narrow.data(), "abc", &last);
            }),
            "    7|abc.");
  EXPECT_EQ(std::tuple(first, narrow[0], narrow[1], last, all), std::tuple(0, 5, -1, 9, 10));
}

TEST_F(Cuda, ThreadsThatPrintMoreThanTheRingHoldsLoseNothing) {
  constexpr size_t lines = 1000;
  const std::string line(4000, 'x');
  const std::string output = outputOf([&] {
    std::vector<std::jthread> threads(3);
    for (std::jthread &thread : threads)
      thread = std::jthread([&] {
        for (size_t i = 0; i < lines; ++i)
          print("%s\n", line.c_str());
      });
  });
  std::string expected;
  for (size_t i = 0; i < 3 * lines; ++i)
    expected += line + "\n";
  EXPECT_TRUE(output == expected);
}

TEST_F(Cuda, ADataConstructReadsPinnedMemoryBeforeItsBlock) {
  int *pinned = nullptr;
  cudaHostAlloc(reinterpret_cast<void **>(&pinned), sizeof(int), 0);
  *pinned = 1;
  {
    Directive region("data");
    region.map(ACC2CUDA_COPY, whole(*pinned));
    *pinned = 2;
  }
  EXPECT_EQ(*pinned, 1);
  cudaFreeHost(pinned);
}

using Numbers = std::array<unsigned, 6>;
constexpr acc2cuda_int unknown = ACC2CUDA_UNKNOWN_TRIPS;
constexpr acc2cuda_needs plain = {0, 1024, 0, 0};
constexpr acc2cuda_needs reduces = {ACC2CUDA_REDUCES, 1024, 0, 0};

/// The grid, then the block.
Numbers numbers(acc2cuda_shape s) {
  return {s.grid[0], s.grid[1], s.grid[2], s.block[0], s.block[1], s.block[2]};
}

Numbers nest(acc2cuda_needs needs, acc2cuda_axis x, acc2cuda_int y = 1, acc2cuda_int z = 1) {
  Directive region("parallel");
  return numbers(acc2cuda_nest_shape(&region, needs, 3, x, acc2cuda_loop(y), acc2cuda_loop(z)));
}

Numbers gangs(acc2cuda_needs needs, acc2cuda_int workers, acc2cuda_int lanes, acc2cuda_axis x) {
  Directive region("parallel");
  return numbers(acc2cuda_gang_shape(&region, needs, workers, lanes, 1, x));
}

TEST_F(Shapes, ANestCoversItsTripsWithinTheHardwaresLimits) {
  EXPECT_EQ(nest(plain, acc2cuda_loop(1000)), (Numbers{8, 1, 1, 128, 1, 1}));
  EXPECT_EQ(nest(plain, acc2cuda_loop(1 << 20)), (Numbers{4096, 1, 1, 256, 1, 1}));
  // Only a grid with many more blocks than fit at once gives its threads several turns.
  EXPECT_EQ(nest(plain, acc2cuda_loop(1 << 22)), (Numbers{8192, 1, 1, 256, 1, 1}));
  EXPECT_EQ(nest(plain, acc2cuda_loop(512), 512), (Numbers{8, 128, 1, 64, 4, 1}));
  EXPECT_EQ(nest(plain, acc2cuda_loop(4096), 4096), (Numbers{16, 1024, 1, 64, 4, 1}));
  EXPECT_EQ(nest(plain, acc2cuda_loop(0)), (Numbers{1, 1, 1, 1, 1, 1}));
  EXPECT_EQ(nest(plain, acc2cuda_loop(20), 3, 100), (Numbers{1, 1, 50, 32, 4, 2}));
  EXPECT_EQ(nest(plain, acc2cuda_loop(1), 1, 1000), (Numbers{1, 1, 16, 1, 1, 64}));
  EXPECT_EQ(nest(plain, acc2cuda_loop(INT64_MAX), 1 << 20), (Numbers{1 << 29, 65535, 1, 64, 4, 1}));
  EXPECT_EQ(nest({0, 128, 0, 0}, acc2cuda_sized(1000, 7, 500)), (Numbers{7, 1, 1, 128, 1, 1}));
}

TEST_F(Shapes, ReductionsAndUnknownTripsFillTheDeviceOnce) {
  EXPECT_EQ(nest(reduces, acc2cuda_loop(1 << 30)), (Numbers{1056, 1, 1, 256, 1, 1}));
  EXPECT_EQ(nest(reduces, acc2cuda_loop(4096), 4096), (Numbers{64, 16, 1, 64, 4, 1}));
  EXPECT_EQ(nest(plain, acc2cuda_loop(unknown)), (Numbers{1056, 1, 1, 256, 1, 1}));
  EXPECT_EQ(nest(plain, acc2cuda_loop(unknown), 800), (Numbers{11, 100, 1, 32, 8, 1}));
}

TEST_F(Shapes, GangsKeepWhatIsAskedAsFarAsItFits) {
  EXPECT_EQ(gangs(plain, 1, 0, acc2cuda_sized(500, 0, 1)), (Numbers{500, 1, 1, 128, 1, 1}));
  EXPECT_EQ(gangs(plain, 0, 0, acc2cuda_loop(1280)), (Numbers{10, 1, 1, 32, 4, 1}));
  EXPECT_EQ(gangs(reduces, 8, 1000, acc2cuda_sized(1, 5000, 1)), (Numbers{5000, 1, 1, 128, 8, 1}));
  EXPECT_EQ(gangs({ACC2CUDA_SYNCHRONISES, 1024, 0, 0}, 4, 128, acc2cuda_loop(1)),
            (Numbers{1, 1, 1, 32, 4, 1}));
  EXPECT_EQ(gangs({ACC2CUDA_SYNCHRONISES, 1024, 0, 0}, 32, 8, acc2cuda_sized(1 << 22, 0, 32)),
            (Numbers{8192, 1, 1, 8, 32, 1}));
  EXPECT_EQ(gangs({0, 1024, MiB, 0}, 1, 1, acc2cuda_sized(1, 5000, 1)),
            (Numbers{32, 1, 1, 1, 1, 1}));
  EXPECT_FAULT(gangs(plain, -2, 0, acc2cuda_loop(1)), "the number of workers is -2");
}

} // namespace
