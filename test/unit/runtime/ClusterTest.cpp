// How the CUDA backend shares a machine: with other ranks, libraries and the program's own CUDA.

#include "FakeCuda.h"
#include "Harness.h"

#include "core/backend.h"
#include "heap/heap.h"

#include <thread>

namespace {

using Memory = RuntimeTest;
using Choice = RuntimeTest;
using Limits = RuntimeTest;
using Start = RuntimeTest;

size_t freeForOthers() {
  size_t free = 0;
  size_t total = 0;
  cudaMemGetInfo(&free, &total);
  return free;
}

TEST_F(Memory, WhatIsFreedGoesBackToCuda) {
  acc_init(acc_device_nvidia);
  const size_t before = freeForOthers();
  for (int round = 0; round < 2; ++round) {
    acc_free(acc_malloc(180 * MiB));
    EXPECT_EQ(freeForOthers(), before);
  }
  Ints large(45 * MiB);
  Directive("parallel", 1).map(ACC2CUDA_CREATE, large).launch([] {});
  acc_wait(1);
  EXPECT_EQ(freeForOthers(), before);
  Directive("parallel", 1).launch([] {});
  acc_free(acc_malloc(180 * MiB));
  EXPECT_EQ(freeForOthers(), before);

  std::vector<void *> blocks(180);
  for (int round = 0; round < 3; ++round) {
    std::ranges::generate(blocks, [] { return acc_malloc(MiB); });
    std::ranges::for_each(blocks, acc_free);
    EXPECT_GE(freeForOthers(), before - (32 * MiB));
  }
}

TEST_F(Memory, ALoopAllocatesFromCudaOnlyAtFirst) {
  Ints small(100);
  Ints large(4 * MiB);
  for (const int queues : {0, 3}) {
    const int before = fakeMallocCalls;
    for (int step = 0; step < 30; ++step)
      Directive("parallel", queues != 0 ? step % queues : ACC2CUDA_SYNC)
          .map(ACC2CUDA_CREATE, queues != 0 ? small : large)
          .launch([] {});
    EXPECT_LE(fakeMallocCalls - before, 4);
  }
}

TEST_F(Memory, AGrowingArrayGetsRoomToGrow) {
  const int before = fakeMallocCalls;
  for (size_t bytes = 100000; bytes < 200000; bytes += 1000)
    acc_free(acc_malloc(bytes));
  EXPECT_LE(fakeMallocCalls - before, 5);
}

TEST_F(Memory, AShutdownFreesBlocksAndMayBeFollowedByTheirRelease) {
  acc_init(acc_device_nvidia);
  const size_t before = freeForOthers();
  void *block = acc_malloc(MiB);
  acc_shutdown(acc_device_nvidia);
  EXPECT_EQ(freeForOthers(), before);
  acc_free(block);
}

int deviceOfARegion() {
  Directive("parallel").launch([] {});
  int device = -1;
  cudaGetDevice(&device);
  return device == acc_get_device_num(acc_device_nvidia) ? device : -1;
}

int onNewThread(const std::function<int()> &work) {
  int result = 0;
  std::thread([&] { result = work(); }).join();
  return result;
}

/// In a process of its own, which has not used CUDA yet.
#define EXPECT_DEVICE(number, ...)                                                                 \
  EXPECT_EXIT(std::exit((__VA_ARGS__)), testing::ExitedWithCode(number), "")

TEST_F(Choice, ThatOfCudaSetDeviceIsAdopted) {
  EXPECT_DEVICE(1, cudaSetDevice(1), deviceOfARegion());
  EXPECT_DEVICE(0, cudaSetDevice(1), deviceOfARegion(), acc2cuda::runtime::backend::isStarted(0));
  EXPECT_DEVICE(1, acc_init(acc_device_nvidia), cudaSetDevice(1), deviceOfARegion());
  EXPECT_DEVICE(1, cudaSetDevice(1), onNewThread(deviceOfARegion));
}

TEST_F(Choice, AQueryIsNone) {
  EXPECT_DEVICE(0, acc_get_property(1, acc_device_nvidia, acc_property_free_memory),
                deviceOfARegion());
}

TEST_F(Choice, ItLastsOnceDataMayBeThere) {
  EXPECT_DEVICE(0, deviceOfARegion(), cudaSetDevice(1), acc_get_device_num(acc_device_nvidia));
}

TEST_F(Choice, TheVariableOutweighsAContextOnDeviceZero) {
  EXPECT_DEVICE(1, setenv("ACC_DEVICE_NUM", "1", 1), cudaSetDevice(0), deviceOfARegion());
}

/// A bit for each.
int devicesStartedByTheHeap() {
  using namespace acc2cuda::runtime;
  heap::allocate(100, 16);
  return (backend::isStarted(0) ? 1 : 0) | (backend::isStarted(1) ? 2 : 0);
}

TEST_F(Choice, TheManagedHeapFollowsIt) {
  EXPECT_EXIT((setenv("ACC_DEVICE_NUM", "1", 1), std::exit(devicesStartedByTheHeap())),
              testing::ExitedWithCode(2), "");
}

TEST_F(Choice, AThreadInheritsItUnlessItHasItsOwn) {
  acc_set_device_num(1, acc_device_nvidia);
  EXPECT_EQ(onNewThread(deviceOfARegion), 1);
  EXPECT_EQ(onNewThread([] { return cudaSetDevice(0), deviceOfARegion(); }), 0);
}

int limitInKiB(cudaLimit limit) {
  Directive("parallel").launch([] {});
  size_t bytes = 0;
  cudaDeviceGetLimit(&bytes, limit);
  return static_cast<int>(bytes >> 10);
}

TEST_F(Limits, FollowTheCodeAndTheEnvironment) {
  const auto exitsWith = [](int status) { return testing::ExitedWithCode(status); };
  EXPECT_EXIT(std::exit(limitInKiB(cudaLimitMallocHeapSize) >> 10), exitsWith(1), "");
  EXPECT_EXIT((acc2cuda_need_heap(0), std::exit(limitInKiB(cudaLimitMallocHeapSize) >> 10)),
              exitsWith(8), "");
  EXPECT_EXIT((setenv("NV_ACC_CUDA_HEAPSIZE", "20MB", 1), acc2cuda_need_heap(0),
               std::exit(limitInKiB(cudaLimitMallocHeapSize) >> 10)),
              exitsWith(20), "");
  EXPECT_EXIT(
      (setenv("NV_ACC_CUDA_STACKSIZE", "32768", 1), std::exit(limitInKiB(cudaLimitStackSize))),
      exitsWith(32), "");
  EXPECT_FAULT((setenv("NV_ACC_CUDA_STACKSIZE", "lots", 1), limitInKiB(cudaLimitStackSize)),
               "NV_ACC_CUDA_STACKSIZE is 'lots'");
  EXPECT_FAULT((setenv("NV_ACC_CUDA_HEAPSIZE", "1G", 1), limitInKiB(cudaLimitStackSize)),
               "cannot have the 1073741824 bytes that NV_ACC_CUDA_HEAPSIZE asks for");
}

TEST_F(Limits, AFaultNamesThoseThatMayHaveCausedIt) {
  EXPECT_FAULT((acc2cuda_need_stack(4096), Directive("parallel").launch(hitBadAddress)),
               "stack of 1024 bytes; NV_ACC_CUDA_STACKSIZE");
  EXPECT_FAULT((acc2cuda_need_heap(0), Directive("parallel").launch(hitBadAddress)),
               "heap of 8388608 bytes; NV_ACC_CUDA_HEAPSIZE");
}

TEST_F(Start, AnOldDriverIsAnErrorWhereThereIsAGpu) {
  EXPECT_FAULT((setenv("FAKE_DRIVER", "12020", 1), acc_get_num_devices(acc_device_nvidia)),
               "driver is too old: it runs CUDA 12.2.*\n.*build with CUDA Toolkit 12");
  EXPECT_PRINTS(
      (setenv("FAKE_DRIVER", "12020", 1), setenv("FAKE_HAS_GPU", "0", 1), Directive("parallel")),
      "no GPU can be used");
  EXPECT_PRINTS((setenv("FAKE_DRIVER", "12020", 1), setenv("ACC_DEVICE_TYPE", "host", 1),
                 Directive("parallel")),
                "^$");
}

TEST_F(Start, ACardThatTheProgramWasNotBuiltForIsNamed) {
  EXPECT_FAULT(Directive("parallel").launch([] { failFakeCuda(cudaErrorNoKernelImageForDevice); }),
               "not built for this H100\n  rebuild it with -gpu=cc90");
}

TEST_F(Start, ItComesAgainAfterAReset) {
  Ints a = {1};
  Ints kept = {1};
  for (int round = 0; round < 3; ++round) {
    Directive("enter data").enter(ACC2CUDA_COPYIN, kept);
    Directive("parallel", 2).map(ACC2CUDA_COPY, a).add(a, 1);
    acc_wait(2);
    if (round == 1)
      acc_shutdown(acc_device_nvidia);
    cudaDeviceReset();
    EXPECT_FALSE(isPresent(kept));
  }
  EXPECT_EQ(a[0], 4);
}

TEST_F(Start, EachShutdownOfAllDevicesIsAnnouncedOnce) {
  const EventCounter shutdowns(acc_ev_runtime_shutdown);
  acc_init_device(1, acc_device_nvidia);
  acc_init_device(0, acc_device_nvidia);
  acc_shutdown_device(1, acc_device_nvidia);
  EXPECT_EQ(EventCounter::count, 0);
  acc_shutdown(acc_device_nvidia);
  acc_shutdown(acc_device_nvidia);
  EXPECT_EQ(EventCounter::count, 1);
  acc_init(acc_device_nvidia);
  acc_shutdown(acc_device_nvidia);
  EXPECT_EQ(EventCounter::count, 2);
}

} // namespace
