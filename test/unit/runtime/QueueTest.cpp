// Queues, devices and host threads.

#include "Harness.h"

#include <thread>

namespace {

using Queues = RuntimeTest;
using Devices = RuntimeTest;
using Scale = RuntimeTest;

/// Queues a kernel that appends `mark` to a log.
void note(Directive &&region, Ints &log, int mark) {
  region.launch([&log, mark] { log.push_back(mark); });
}

TEST_F(Queues, WorkRunsAsLateAsTheProgramAllows) {
  Ints a = {1};
  Directive("parallel", 1).map(ACC2CUDA_COPY, a).add(a, 1);
  acc_wait(2);
  EXPECT_EQ(a[0], 1);
  EXPECT_FALSE(acc_async_test(1));
  acc_wait(1);
  EXPECT_EQ(a[0], 2);
  EXPECT_TRUE(acc_async_test(1));
}

TEST_F(Queues, EveryFormOfWaitOrdersWork) {
  const std::vector<std::function<void()>> forHost = {
      [] { acc_wait_all(); },
      [] { acc_async_wait(500); },
      [] { acc_async_wait_all(); },
      [] { acc_wait_device(500, 0); },
      [] { acc_wait_all_device(0); },
      [] { Directive("parallel").wait(500); },
      [] { Directive("parallel", ACC2CUDA_SYNC, 1, 0).wait(500); },
      [] { const Directive onHost("parallel", 500, 1, 0); }};
  for (const auto &wait : forHost) {
    Ints log;
    note(Directive("parallel", 500), log, 1);
    wait();
    EXPECT_EQ(log, Ints{1});
  }
  const std::vector<std::function<void()>> forQueue = {
      [] { acc_wait_async(1, 2); }, [] { acc_wait_all_async(2); },
      [] { acc_wait_device_async(1, 2, 0); }, [] { acc_wait_all_device_async(2, 0); },
      [] { Directive("wait", 2).wait(1); }};
  for (const auto &wait : forQueue) {
    Ints log;
    note(Directive("parallel", 1), log, 1);
    wait();
    note(Directive("parallel", 1), log, 3);
    note(Directive("parallel", 2), log, 2);
    acc_wait(2);
    EXPECT_EQ(log, (Ints{1, 2}));
    acc_wait_all();
  }
}

TEST_F(Queues, PollingEnds) {
  const std::vector<std::function<int()>> tests = {
      [] { return acc_async_test(1); }, [] { return acc_async_test_all(); },
      [] { return acc_async_test_device(1, 0); }, [] { return acc_async_test_all_device(0); }};
  for (const auto &test : tests) {
    Ints a = {1};
    Directive("parallel", 1).map(ACC2CUDA_COPY, a).add(a, 1);
    while (!test()) {
    }
    EXPECT_EQ(a[0], 2);
  }
}

TEST_F(Queues, WaitAnyNamesAQueueThatIsDone) {
  Ints log;
  Ints queues = {acc_async_sync, 1, 2};
  for (int i = 0; i < 5; ++i)
    note(Directive("parallel", 1), log, 1);
  note(Directive("parallel", 2), log, 2);
  EXPECT_EQ(acc_wait_any(3, queues.data()), 2);
  EXPECT_EQ(log.back(), 2);
  EXPECT_EQ(acc_wait_any_device(2, queues.data(), 0), 1);
  EXPECT_EQ(acc_wait_any(1, queues.data()), -1);
}

TEST_F(Queues, TheDefaultQueueCanBeChanged) {
  Ints log;
  acc_set_default_async(7);
  acc2cuda_set_default_queue(acc_async_noval, "a.c", 1);
  EXPECT_EQ(acc_get_default_async(), 7);
  note(Directive("parallel", ACC2CUDA_DEFAULT_QUEUE), log, 1);
  acc_wait(acc_async_default);
  EXPECT_EQ(log, Ints{});
  acc_wait(7);
  acc_set_default_async(acc_async_sync);
  note(Directive("parallel", ACC2CUDA_DEFAULT_QUEUE), log, 2);
  EXPECT_EQ(log, (Ints{1, 2}));
}

TEST_F(Queues, ValuesAreTakenWhenWorkIsQueued) {
  Ints a = {1};
  int first = 10;
  {
    Directive region("parallel", 1);
    auto *copy = static_cast<int *>(acc2cuda_temporary(&region, &first, sizeof first));
    region.map(ACC2CUDA_COPY, a).launch([copy, p = region.address(a.data())] { *p += *copy; });
  }
  first = a[0] = 500;
  acc_wait(1);
  EXPECT_EQ(a[0], 11);
}

TEST_F(Queues, AnUploadSeesTheDownloadsThatItFollows) {
  Ints a = {0};
  for (int i = 0; i < 3; ++i)
    Directive("parallel", 1).map(ACC2CUDA_COPY, a).add(a, 1);
  Directive("parallel", 2).wait(1).map(ACC2CUDA_COPY, a).add(a, 10);
  acc_wait(2);
  EXPECT_EQ(a[0], 13);
}

TEST_F(Queues, DownloadsLandInOrder) {
  Ints a = {0};
  acc_copyin(a.data(), 4);
  for (int i = 1; i <= 1500; ++i) {
    Directive("parallel", i % 3).wait((i - 1) % 3).add(a, 1);
    acc_update_self_async(a.data(), 4, i % 3);
  }
  acc_wait(0);
  EXPECT_EQ(a[0], 1500);
  acc_update_device_async(a.data(), 4, 1);
  acc_wait_all();
  EXPECT_EQ(onDevice(a[0]), 1500);
}

TEST_F(Queues, MemoryOutlivesTheWorkOfEveryQueue) {
  Ints a = {4};
  Ints log;
  {
    Directive region("data");
    region.map(ACC2CUDA_COPYIN, a);
    for (const int queue : {1, 2})
      Directive("parallel", queue).launch([&log, p = region.address(a.data())] {
        log.push_back(*p);
      });
  }
  acc_wait(1);
  EXPECT_LT(freeMemory(), 256 * MiB);
  acc_wait(2);
  EXPECT_EQ(log, (Ints{4, 4}));
  EXPECT_EQ(freeMemory(), 256 * MiB);
}

TEST_F(Queues, MemoryThatQueuedWorkHoldsIsAwaitedWhenItRunsOut) {
  Ints a(25 * MiB);
  Ints log;
  for (int i = 0; i < 4; ++i)
    note(std::move(Directive("parallel", i).map(ACC2CUDA_CREATE, a)), log, i);
  EXPECT_EQ(log, (Ints{0, 1}));
  acc_wait_all();
}

TEST_F(Queues, ARegionThatMayRunAheadDoesNotWait) {
  Ints a = {0};
  acc_copyin(a.data(), 4);
  const EventCounter waits(acc_ev_wait_start);
  const Deferring stretch;
  for (int i = 0; i < 3; ++i)
    Directive("parallel").map(ACC2CUDA_PRESENT, a).add(a, 1);
  Directive("data").map(ACC2CUDA_PRESENT, a);
  EXPECT_EQ(EventCounter::count, 0);
  acc2cuda_synchronise();
  acc2cuda_synchronise();
  EXPECT_EQ(EventCounter::count, 1);
}

TEST_F(Queues, WhatCouldTellFollowsWorkThatRanAhead) {
  int x = 0;
  acc_copyin(&x, sizeof x);
  const std::vector<std::function<void()>> observers = {
      [&] { acc_deviceptr(&x); },
      [] { acc_wait(3); },
      [] { acc_get_cuda_stream(ACC2CUDA_SYNC); },
      [] { const Directive region("host_data"); },
      [] { Directive("wait").wait(3); },
      [] { const Directive onHost("parallel", ACC2CUDA_SYNC, 1, 0); }};
  for (const auto &observe : observers) {
    Ints log;
    const Deferring stretch;
    Directive("parallel").launch([&] { log.push_back(1); });
    observe();
    EXPECT_EQ(log, Ints{1});
  }
  Ints log;
  const Deferring stretch;
  Directive("parallel").launch([&] { log.push_back(1); });
  note(Directive("parallel", 1), log, 2);
  Directive("wait").wait(1);
  EXPECT_EQ(log, (Ints{1, 2}));
}

TEST_F(Queues, ARegionWithDataToBringBackDoesNotRunAhead) {
  for (const int result : {0, int{ACC2CUDA_RESULT}}) {
    Ints a = {1};
    const Deferring stretch;
    Directive("parallel").map(ACC2CUDA_COPY | result, a).add(a, 1);
    EXPECT_EQ(a[0], 2);
  }
}

TEST_F(Queues, AStreamCanBeSharedBetweenQueues) {
  Ints log;
  void *stream = acc_get_cuda_stream(20);
  EXPECT_NE(stream, acc_get_cuda_stream(21));
  EXPECT_EQ(acc_get_cuda_stream(acc_async_sync), nullptr);
  EXPECT_TRUE(acc_set_cuda_stream(21, stream));
  note(Directive("parallel", 20), log, 1);
  acc_wait(21);
  EXPECT_EQ(log, Ints{1});
}

void printResultWithoutWaiting() {
  setenv("ACC_SYNCHRONOUS", "1", 1);
  Ints a = {1};
  Directive("parallel", 1).map(ACC2CUDA_COPY, a).add(a, 1);
  std::fprintf(stderr, "%d", a[0]);
}

TEST_F(Queues, TheEnvironmentCanMakeThemSynchronous) {
  EXPECT_PRINTS(printResultWithoutWaiting(), "^2$");
}

TEST_F(Devices, TypesAndNumbersAreReported) {
  EXPECT_EQ(acc_get_device_type(), acc_device_nvidia);
  EXPECT_EQ(acc_get_num_devices(acc_device_not_host), 2);
  EXPECT_EQ(acc_get_num_devices(acc_device_host), 1);
  EXPECT_EQ(acc_get_num_devices(acc_device_radeon), 0);
  EXPECT_EQ(acc_get_device_num(acc_device_radeon), -1);
  acc_init_device(1, acc_device_nvidia);
  EXPECT_EQ(acc_get_device_num(acc_device_nvidia), 1);
  acc2cuda_set_device("host", nullptr, "a.c", 1);
  EXPECT_FALSE(Directive("parallel").on_device);
  acc_init(acc_device_default);
  EXPECT_TRUE(Directive("parallel").on_device);
  EXPECT_TRUE(acc_on_device(acc_device_host));
  EXPECT_FALSE(acc_on_device(acc_device_not_host));
}

TEST_F(Devices, PropertiesExistOnlyForDevicesThatDo) {
  EXPECT_EQ(acc_get_property(1, acc_device_nvidia, acc_property_memory), 256 * MiB);
  EXPECT_EQ(acc_get_property(2, acc_device_nvidia, acc_property_memory), 0U);
  EXPECT_EQ(acc_get_property(0, acc_device_nvidia, acc_property_name), 0U);
  EXPECT_EQ(acc_get_property(0, acc_device_host, acc_property_shared_memory_support), 1U);
  for (const auto property : {acc_property_name, acc_property_vendor, acc_property_driver})
    EXPECT_NE(acc_get_property_string(9, acc_device_current, property), nullptr);
  EXPECT_EQ(acc_get_property_string(0, acc_device_radeon, acc_property_name), nullptr);
}

TEST_F(Devices, EachHasItsOwnTableAndCanSendToAnother) {
  Ints a = {1};
  acc_copyin(a.data(), 4);
  acc_set_device_num(1, acc_device_nvidia);
  EXPECT_FALSE(isPresent(a));
  acc_create(a.data(), 4);
  acc_memcpy_d2d(a.data(), a.data(), 4, 1, 0);
  Directive("parallel", 1).add(a, 1);
  acc_memcpy_d2d_async(a.data(), a.data(), 4, 0, 1, 1);
  acc_set_device_num(0, acc_device_nvidia);
  Directive("update", 5).wait(1, 1).update(ACC2CUDA_TO_HOST, a);
  acc_wait(5);
  EXPECT_EQ(a[0], 2);
}

TEST_F(Devices, ShutdownEndsEveryLifetime) {
  Ints a = {1};
  {
    Directive region("data");
    region.map(ACC2CUDA_COPY, a);
    Directive("parallel", 1).add(a, 1);
    acc_shutdown_device(1, acc_device_nvidia);
    EXPECT_TRUE(isPresent(a));
    acc2cuda_shutdown(nullptr, nullptr, "a.c", 1);
  }
  acc2cuda_init("nvidia", nullptr, "a.c", 2);
  EXPECT_FALSE(isPresent(a));
  EXPECT_EQ(a[0], 1);
  EXPECT_EQ(freeMemory(), 256 * MiB);
}

void printDeviceWith(const char *variable, const char *value) {
  setenv(variable, value, 1);
  std::fprintf(stderr, "%d %d", Directive("parallel").on_device,
               acc_get_device_num(acc_device_nvidia));
}

TEST_F(Devices, TheEnvironmentChoosesOne) {
  EXPECT_PRINTS(printDeviceWith("ACC_DEVICE_NUM", " 1 "), "^1 1$");
  EXPECT_PRINTS(printDeviceWith("ACC_DEVICE_TYPE", "HOST"), "^0 0$");
}

void runTwiceWithoutDevices() {
  setenv("ACC2CUDA_EMULATED_DEVICES", "0", 1);
  acc_init(acc_device_nvidia);
  std::fprintf(stderr, "%d%d", Directive("parallel").on_device, Directive("parallel").on_device);
}

TEST_F(Devices, WithoutOneRegionsRunOnTheHostAfterOneWarning) {
  EXPECT_PRINTS(runTwiceWithoutDevices(), "^acc2cuda: warning: no GPU[^\n]*host\n00$");
}

TEST_F(Devices, ThreadsChooseTheirOwnAndShareData) {
  constexpr int rounds = 200;
  Ints shared = sequence(64, 1);
  std::vector<Ints> results(6, Ints{0});
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (int t = 0; t < std::ssize(results); ++t)
      threads.emplace_back([&, t] {
        acc_set_device_num(t % 2, acc_device_nvidia);
        for (int round = 0; round < rounds; ++round) {
          Directive data("data");
          data.map(ACC2CUDA_COPYIN, shared);
          {
            Directive region("parallel", round % 2 ? t / 4 : ACC2CUDA_SYNC);
            region.map(ACC2CUDA_COPY | ACC2CUDA_RESULT, results[t]);
            region.launch([sum = region.address(results[t].data()),
                           in = region.address(shared.data()), t] { *sum += in[t]; });
          }
          acc_wait_all();
        }
        EXPECT_EQ(acc_get_device_num(acc_device_nvidia), t % 2);
      });
  }
  for (size_t t = 0; t < results.size(); ++t)
    EXPECT_EQ(results[t][0], rounds * shared[t]);
  EXPECT_EQ(acc_get_device_num(acc_device_nvidia), 0);
  EXPECT_FALSE(isPresent(shared));
}

TEST_F(Scale, HalfAMillionQueuedCopiesWork) {
  Ints a = sequence(250'000);
  acc_create(a.data(), a.size() * sizeof(int));
  for (int &element : a) {
    acc_update_device_async(&element, sizeof element, 1);
    element = -1;
    acc_update_self_async(&element, sizeof element, 1);
  }
  acc_wait(1);
  EXPECT_TRUE(a == sequence(250'000));
}

TEST_F(Scale, AMillionMappingsWork) {
  Ints a = sequence(1'000'000);
  for (int &element : a)
    acc_copyin(&element, sizeof element);
  Ints expected = a;
  std::ranges::fill(a, -1);
  for (int &element : a)
    acc_copyout(&element, sizeof element);
  EXPECT_TRUE(a == expected);
  EXPECT_EQ(freeMemory(), 256 * MiB);
}

} // namespace
