// Data clauses and the shapes of sections.

#include "Harness.h"

#include <array>
#include <cmath>
#include <cstring>
#include <random>

namespace {

using Clauses = RuntimeTest;
using Sections = RuntimeTest;

TEST_F(Clauses, EachCopiesInItsOwnDirections) {
  Ints in = {1};
  Ints out = {2};
  Ints both = {3};
  {
    Directive region("parallel");
    region.map(ACC2CUDA_COPYIN, in).map(ACC2CUDA_COPYOUT, out).map(ACC2CUDA_COPY, both);
    EXPECT_NE(onDevice(out[0]), 2);
    region.add(in, 10).add(both, 10);
    region.launch(
        [from = region.address(in.data()), to = region.address(out.data())] { *to = *from; });
  }
  EXPECT_EQ((Ints{in[0], out[0], both[0]}), (Ints{1, 11, 13}));
  EXPECT_FALSE(isPresent(in) || isPresent(out) || isPresent(both));
}

TEST_F(Clauses, NewMemoryIsPoisonedUnlessZeroed) {
  double plain = 1;
  double zeroed = 1;
  Directive region("data");
  region.map(ACC2CUDA_CREATE, whole(plain)).map(ACC2CUDA_ZERO, whole(zeroed));
  EXPECT_TRUE(std::isnan(onDevice(plain)));
  EXPECT_EQ(onDevice(zeroed), 0);
}

TEST_F(Clauses, PresentDataIsCopiedOnlyWithAlways) {
  Ints a = {1};
  Directive outer("data");
  outer.map(ACC2CUDA_COPYIN, a);
  a[0] = 5;
  Directive("parallel").map(ACC2CUDA_COPY, a).add(a, 10);
  EXPECT_EQ(a[0], 5);
  EXPECT_EQ(onDevice(a[0]), 11);
  Directive("parallel").map(ACC2CUDA_COPY | ACC2CUDA_ALWAYS_IN | ACC2CUDA_ALWAYS_OUT, a).add(a, 10);
  EXPECT_EQ(a[0], 15);
}

TEST_F(Clauses, FinalizeLeavesTheStructuredCount) {
  Ints a = {1};
  {
    Directive region("data");
    region.map(ACC2CUDA_COPY, a);
    Directive("enter data").enter(ACC2CUDA_COPYIN, a);
    Directive("enter data").enter(ACC2CUDA_COPYIN, a);
    Directive("exit data").exit(ACC2CUDA_DELETE | ACC2CUDA_FINALIZE, a);
    Directive("parallel").map(ACC2CUDA_PRESENT, a).add(a, 1);
  }
  EXPECT_EQ(a[0], 2);
}

TEST_F(Clauses, TwoOnOneVariableActAsOne) {
  for (const auto &[first, second] : {std::pair{ACC2CUDA_COPYIN, ACC2CUDA_COPYOUT},
                                      {ACC2CUDA_COPYOUT, ACC2CUDA_COPYIN},
                                      {ACC2CUDA_CREATE, ACC2CUDA_COPY},
                                      {ACC2CUDA_COPY, ACC2CUDA_ZERO},
                                      {ACC2CUDA_ZERO, ACC2CUDA_COPY},
                                      {ACC2CUDA_COPY, ACC2CUDA_PRESENT}}) {
    Ints a = {1, 2};
    Directive("parallel").map(first, a).map(second, a).add(a, 10);
    EXPECT_EQ(a, (Ints{11, 12})) << first << " then " << second;
    EXPECT_FALSE(isPresent(a));
  }
}

TEST_F(Clauses, TwoOnOneVariableCountOnceInEnterAndExitData) {
  Ints a = {1};
  Directive("enter data").enter(ACC2CUDA_CREATE, a).enter(ACC2CUDA_COPYIN, a);
  Directive("parallel").add(a, 1);
  Directive("exit data").exit(ACC2CUDA_DELETE, a).exit(ACC2CUDA_COPYOUT, a);
  EXPECT_EQ(a[0], 2);
  EXPECT_FALSE(isPresent(a));
}

TEST_F(Clauses, OverlappingSectionsOfOneDirectiveShareAMapping) {
  Ints a = sequence(6);
  Directive("parallel").map(ACC2CUDA_COPYIN, {a, 0, 4}).map(ACC2CUDA_COPY, {a, 2, 4}).add(a, 10);
  EXPECT_EQ(a, (Ints{0, 1, 12, 13, 14, 15}));
}

TEST_F(Clauses, AKernelReachesSeparateSectionsThroughOnePointer) {
  Ints a = sequence(6);
  {
    Directive region("parallel");
    region.map(ACC2CUDA_COPYIN, {a, 1, 1}).map(ACC2CUDA_COPYOUT, {a, 5, 1});
    region.launch([p = region.address(a.data())] { p[5] = p[1]; });
  }
  EXPECT_EQ(a, (Ints{0, 1, 2, 3, 4, 1}));
}

TEST_F(Clauses, AnInnerRegionUsesTheSectionThatIsPresent) {
  Ints a = sequence(8);
  {
    Directive outer("data");
    outer.map(ACC2CUDA_COPY, {a, 4, 2});
    Directive inner("parallel");
    inner.map(ACC2CUDA_COPY | ACC2CUDA_IMPLICIT, a);
    inner.launch([p = inner.address(a.data())] { p[5] = 50; });
  }
  EXPECT_EQ(a, (Ints{0, 1, 2, 3, 4, 50, 6, 7}));
}

TEST_F(Clauses, TheEnclosingConstructChoosesAmongSections) {
  Ints a = sequence(8);
  Directive("enter data").enter(ACC2CUDA_COPYIN, {a, 0, 2});
  Directive outer("data");
  outer.map(ACC2CUDA_COPYIN, {a, 6, 2});
  EXPECT_EQ(Directive("parallel").address(a.data()) + 6, acc_deviceptr(&a[6]));
}

TEST_F(Clauses, NullEmptyAndNoCreateItemsKeepTheirHostAddress) {
  Ints a = {1};
  Ints b = {1};
  Ints c = {1};
  Directive("enter data").enter(ACC2CUDA_COPYIN, {c, 0, 0});
  Directive outer("data");
  outer.map(ACC2CUDA_COPY, {a, 0, 0}).map(ACC2CUDA_NO_CREATE, b);
  outer.map(ACC2CUDA_PRESENT, {"p[0:9]", nullptr, nullptr, span<int>(0, 9)});
  for (Ints *array : {&a, &b, &c}) {
    EXPECT_FALSE(isPresent(*array));
    EXPECT_EQ(Directive("parallel").address(array->data()), array->data());
  }
}

TEST_F(Clauses, ABarePointerMeansItsWholeMapping) {
  Ints a = sequence(4);
  Directive("enter data").enter(ACC2CUDA_COPYIN, {a, 1, 3});
  Directive("parallel").map(ACC2CUDA_PRESENT, bare(a.data())).add(&a[1], 3, 10);
  Directive("exit data").exit(ACC2CUDA_COPYOUT, bare(a.data()));
  EXPECT_EQ(a, (Ints{0, 11, 12, 13}));
  EXPECT_FALSE(acc_is_present(&a[1], 1));
}

TEST_F(Clauses, AbsentDataIsSkippedByExitDataAndIfPresent) {
  Ints a = {1};
  Directive("exit data").exit(ACC2CUDA_COPYOUT, a);
  Directive("update").update(ACC2CUDA_TO_HOST | ACC2CUDA_IF_PRESENT, a);
  EXPECT_EQ(Directive("host_data").address(a.data(), ACC2CUDA_IF_PRESENT), a.data());
  EXPECT_EQ(a[0], 1);
}

TEST_F(Clauses, AFalseConditionLeavesDataAlone) {
  Ints a = {1};
  Directive region("data", ACC2CUDA_SYNC, 10, 0);
  EXPECT_FALSE(region.map(ACC2CUDA_COPY, a).on_device);
  EXPECT_EQ(region.address(a.data()), a.data());
  EXPECT_FALSE(isPresent(a));
}

TEST_F(Clauses, AnExceptionEndsTheRegion) {
  Ints a = {1};
  const auto fails = [&] {
    Directive region("data");
    region.map(ACC2CUDA_COPY, a);
    Directive("parallel").add(a, 1);
    throw std::runtime_error("stop");
  };
  EXPECT_THROW(fails(), std::runtime_error);
  EXPECT_EQ(a[0], 2);
}

TEST_F(Clauses, AResultNeedsNoTransferUnlessItsRegionIsAsynchronous) {
  Ints sum = {5};
  const EventCounter downloads(acc_ev_enqueue_download_start);
  Directive("parallel").map(ACC2CUDA_COPY | ACC2CUDA_RESULT, sum).add(sum, 2);
  EXPECT_EQ(sum[0], 7);
  EXPECT_EQ(EventCounter::count, 0);
  Directive("parallel", 1).map(ACC2CUDA_COPY | ACC2CUDA_RESULT, sum).add(sum, 2);
  acc_wait(1);
  EXPECT_EQ(sum[0], 9);
  EXPECT_EQ(EventCounter::count, 1);
}

TEST_F(Clauses, AResultMayBePartOfAnotherItem) {
  Ints a = sequence(3);
  Directive("parallel")
      .map(ACC2CUDA_COPY | ACC2CUDA_RESULT, {a, 1, 1})
      .map(ACC2CUDA_COPYIN, a)
      .add(a, 10);
  EXPECT_EQ(a, (Ints{0, 11, 2}));
}

TEST_F(Clauses, AScalarsCurrentValueIsTheDevicesIfItIsPresent) {
  Ints n = {1};
  int value = 0;
  Directive region("kernels");
  acc2cuda_current_value(&region, &value, n.data(), sizeof value);
  EXPECT_EQ(value, 1);
  region.map(ACC2CUDA_COPYIN, n).add(n, 4);
  acc2cuda_current_value(&region, &value, n.data(), sizeof value);
  EXPECT_EQ(value, 5);
}

TEST_F(Clauses, ArraysAreSeparateOnlyIfThatIsKnown) {
  Ints a = sequence(4);
  Ints b = sequence(4);
  Ints absent = sequence(4);
  void *block = acc_malloc(8);
  Directive region("kernels");
  region.map(ACC2CUDA_COPYIN, a).map(ACC2CUDA_COPYIN, b);
  EXPECT_TRUE(acc2cuda_separate_arrays(&region, a.data(), b.data()));
  EXPECT_TRUE(acc2cuda_separate_arrays(&region, a.data(), block));
  EXPECT_FALSE(acc2cuda_separate_arrays(&region, a.data(), &a[3]));
  EXPECT_FALSE(acc2cuda_separate_arrays(&region, a.data(), absent.data()));
  EXPECT_TRUE(acc2cuda_apart(a.data(), 0, 8, &a[2], 0, 8));
  EXPECT_FALSE(acc2cuda_apart(a.data(), 0, 9, &a[2], 0, 8));
  EXPECT_FALSE(acc2cuda_apart(&a[2], 0, 8, a.data(), 0, 9));
  acc_free(block);
}

TEST_F(Clauses, PrivateStorageAndWorkspacesAreLargeEnoughAndGoBack) {
  const acc2cuda_shape shape = {{300, 2, 1}, {32, 2, 1}};
  const auto run = [&] {
    Directive region("parallel");
    const acc2cuda_storage storage =
        acc2cuda_private_storage(&region, shape, ACC2CUDA_PER_WORKER, 20);
    const acc2cuda_workspace workspace = acc2cuda_reduction_workspace(&region, shape, 1024);
    region.launch([=] {
      EXPECT_EQ(storage.stride, 32U);
      EXPECT_EQ(*workspace.arrivals, 0U);
      std::memset(storage.base, 1, 1200 * storage.stride);
      std::memset(workspace.partials, 1, 600 * 1024);
    });
  };
  run();
  const size_t before = freeMemory();
  run();
  EXPECT_EQ(freeMemory(), before);
}

TEST_F(Sections, AColumnIsOneCopy) {
  Ints grid = sequence(12);
  Directive region("data");
  region.map(ACC2CUDA_COPYIN, grid);
  Directive("parallel").add(grid, 100);
  const EventCounter downloads(acc_ev_enqueue_download_start);
  Directive update("update");
  acc2cuda_update(&update, ACC2CUDA_TO_HOST, "grid", grid.data(), nullptr, 2, span<int[4]>(0, 3),
                  span<int>(1, 1));
  EXPECT_EQ(grid, (Ints{0, 101, 2, 3, 4, 105, 6, 7, 8, 109, 10, 11}));
  EXPECT_EQ(EventCounter::count, 1);
}

TEST_F(Sections, RandomBoxesMoveExactlyTheirElements) {
  constexpr int side = 4;
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 400; ++round) {
    Ints a = sequence(side * side * side * side);
    Ints expected = a;
    std::array<acc2cuda_dimension, 4> box = {};
    for (size_t d = 0; d < box.size(); ++d) {
      const int start = random() % 2 ? 0 : random() % side;
      const int length = random() % 2 ? side - start : 1 + random() % (side - start);
      box[d] = acc2cuda_span(start, length, sizeof(int) << (2 * (3 - d)));
    }
    for (size_t i = 0; i < a.size(); ++i)
      if (std::ranges::all_of(box, [&](const acc2cuda_dimension &d) {
            const int index = i * sizeof(int) / d.stride % side;
            return d.start <= index && index < d.start + d.length;
          }))
        expected[i] += 1000;

    const int queue = round % 2 ? 1 : ACC2CUDA_SYNC;
    const auto update = [&](int direction) {
      Directive directive("update", queue);
      acc2cuda_update(&directive, direction, "a", a.data(), nullptr, 4, box[0], box[1], box[2],
                      box[3]);
    };
    acc_copyin(a.data(), a.size() * sizeof(int));
    Directive("parallel", queue).add(a, 1000);
    update(ACC2CUDA_TO_HOST);
    acc_wait_all();
    ASSERT_EQ(a, expected) << "download " << round;

    Directive("parallel", queue).add(a, -1000);
    std::ranges::copy(sequence(a.size(), 1000), a.begin());
    update(ACC2CUDA_TO_DEVICE);
    Directive("exit data", queue).exit(ACC2CUDA_COPYOUT, a);
    acc_wait_all();
    ASSERT_EQ(a, expected) << "upload " << round;
  }
}

TEST_F(Sections, RowTablesLeadToTheirRowsAndComeBackIntact) {
  Ints first = {1, 2};
  Ints second = {3, 4};
  std::array<int *, 3> table = {first.data(), nullptr, second.data()};
  const auto original = table;
  const auto clause = [&](decltype(&acc2cuda_map) call, Directive &&directive, int action) {
    call(&directive, action, "t", table.data(), nullptr, 2, span<int *>(0, 3),
         acc2cuda_rows(1, 1, sizeof(int)));
  };
  clause(acc2cuda_enter, Directive("enter data"), ACC2CUDA_COPYIN);
  first[1] = 20;
  clause(acc2cuda_update, Directive("update"), ACC2CUDA_TO_DEVICE);
  {
    Directive region("parallel");
    region.launch([t = region.address(table.data())] { t[2][1] += t[1] ? 0 : t[0][1]; });
  }
  clause(acc2cuda_exit, Directive("exit data"), ACC2CUDA_COPYOUT);
  EXPECT_EQ(second, (Ints{3, 24}));
  EXPECT_EQ(table, original);
  EXPECT_EQ(freeMemory(), 256 * MiB);
}

TEST_F(Sections, ALargeArrayOfAnOddSizeArrivesWhole) {
  for (const int queue : {int{ACC2CUDA_SYNC}, 1}) {
    Ints a = sequence(17 * MiB + 3);
    Directive("parallel", queue).map(ACC2CUDA_COPY, a).add(a, 1);
    acc_wait_all();
    EXPECT_TRUE(a == sequence(a.size(), 1));
  }
}

} // namespace
