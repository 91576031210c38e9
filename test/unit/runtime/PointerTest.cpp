// Attached pointers, globals, and the routines for data.

#include "Harness.h"

namespace {

using Pointers = RuntimeTest;
using Routines = RuntimeTest;

struct Holder {
  int size;
  int *data;
};

TEST_F(Pointers, AMemberIsAttachedAndTheHostsSurvivesTheCopyBack) {
  Ints a = {1, 2};
  Holder s = {2, a.data()};
  {
    Directive region("parallel");
    region.map(ACC2CUDA_COPY, whole(s)).map(ACC2CUDA_COPY, member(s.data, 1, 1));
    region.launch([d = region.address(&s)] { d->data[1] += d->size++; });
  }
  EXPECT_EQ(s.data, a.data());
  EXPECT_EQ(s.size, 3);
  EXPECT_EQ(a[1], 4);
}

TEST_F(Pointers, AttachmentsSurviveUpdatesInBothDirections) {
  Ints a = {1};
  Holder s = {1, a.data()};
  Directive("enter data")
      .enter(ACC2CUDA_COPYIN, whole(s))
      .enter(ACC2CUDA_COPYIN, member(s.data, 1));
  s.size = 7;
  Directive("update", 1).update(ACC2CUDA_TO_DEVICE, whole(s));
  acc_wait(1);
  EXPECT_EQ(onDevice(s).size, 7);
  EXPECT_EQ(onDevice(s).data, acc_deviceptr(a.data()));
  s.size = 0;
  Directive("update").update(ACC2CUDA_TO_HOST, whole(s));
  EXPECT_EQ(s.size, 7);
  EXPECT_EQ(s.data, a.data());
}

TEST_F(Pointers, AttachmentsAreCounted) {
  Ints a = {1};
  Holder s = {1, a.data()};
  auto *pointer = reinterpret_cast<void **>(&s.data);
  acc_copyin(&s, sizeof s);
  acc_attach(pointer);
  EXPECT_EQ(onDevice(s).data, a.data());
  const void *copy = acc_copyin(a.data(), sizeof(int));
  acc_attach(pointer);
  acc_attach_async(pointer, 1);
  {
    Directive region("data");
    acc2cuda_map_attach(&region, "s.data", pointer);
  }
  acc_detach_async(pointer, 1);
  acc_wait(1);
  EXPECT_EQ(onDevice(s).data, copy);
  acc_detach(pointer);
  EXPECT_EQ(onDevice(s).data, a.data());

  acc_attach(pointer);
  acc_attach(pointer);
  acc_detach_finalize(pointer);
  EXPECT_EQ(onDevice(s).data, a.data());
  acc_attach(pointer);
  acc_attach(pointer);
  acc_detach_finalize_async(pointer, 1);
  acc_wait(1);
  EXPECT_EQ(onDevice(s).data, a.data());
}

TEST_F(Pointers, AnAttachedPointerFollowsAMergedMapping) {
  Ints a = sequence(4);
  Holder s = {4, a.data()};
  Directive region("data");
  region.map(ACC2CUDA_COPYIN, whole(s)).map(ACC2CUDA_COPYIN, member(s.data, 2));
  region.map(ACC2CUDA_COPYIN, {a, 1, 3});
  EXPECT_EQ(onDevice(s).data, acc_deviceptr(a.data()));
}

TEST_F(Pointers, AVectorsThreePointersMoveTogether) {
  Ints v = {1, 2, 3};
  v.reserve(10);
  {
    Directive region("parallel");
    region.map(ACC2CUDA_COPY, whole(v));
    region.map(ACC2CUDA_COPY | ACC2CUDA_VECTOR, {"v", v.data(), &v, span<int>(0, 3)});
    region.launch(
        [d = region.address(&v)] { d->back() = static_cast<int>(d->size() * d->capacity()); });
    EXPECT_EQ(v.back(), 3);
  }
  EXPECT_EQ(v, (Ints{1, 2, 30}));
}

int declaredCopy = 1;
int declaredCreate = 7;
int *declaredSymbol = nullptr;

void useDeclaredGlobals() {
  acc2cuda_bind_global("declaredCopy", &declaredCopy, static_cast<void *>(&declaredSymbol));
  for (int file = 0; file < 2; ++file) {
    acc2cuda_declare(ACC2CUDA_COPYIN, "declaredCopy", &declaredCopy, sizeof(int), "a.c", 1);
    acc2cuda_declare(ACC2CUDA_CREATE, "declaredCreate", &declaredCreate, sizeof(int), "a.c", 2);
  }
  declaredCreate = 8;
  for (const int device : {0, 1}) {
    acc_set_device_num(device, acc_device_nvidia);
    Directive("parallel", 1).launch([device] { *declaredSymbol += 10 + device; });
  }
  for (const int device : {0, 1}) {
    acc_set_device_num(device, acc_device_nvidia);
    acc_wait(1);
    acc_delete_finalize(&declaredCopy, sizeof(int));
    std::fprintf(stderr, "%d %d;", onDevice(declaredCopy), onDevice(declaredCreate));
  }
}

TEST_F(Pointers, DeclaredGlobalsAreOnEveryDevice) {
  EXPECT_PRINTS(useDeclaredGlobals(), "^11 7;12 7;$");
}

TEST_F(Pointers, EachKernelSeesAGlobalWhereItWasAtTheLaunch) {
  static int global = 1;
  static int *symbol = nullptr;
  acc2cuda_bind_global("global", &global, static_cast<void *>(&symbol));
  std::vector<void *> seen;
  const auto look = [&] { Directive("parallel", 1).launch([&] { seen.push_back(symbol); }); };
  void *copy = acc_copyin(&global, sizeof global);
  look();
  acc_delete_async(&global, sizeof global, 1);
  look();
  acc_wait(1);
  EXPECT_EQ(seen, (std::vector<void *>{copy, nullptr}));
}

TEST_F(Routines, EnterAndExitCountReferences) {
  int x = 1;
  void *copy = acc_copyin(&x, sizeof x);
  for (const auto enter :
       {acc_create, acc_pcopyin, acc_pcreate, acc_present_or_copyin, acc_present_or_create})
    EXPECT_EQ(enter(&x, sizeof x), copy);
  x = 2;
  for (int i = 0; i < 4; ++i)
    acc_copyout(&x, sizeof x);
  acc_delete(&x, sizeof x);
  EXPECT_EQ(x, 2);
  acc_copyout(&x, sizeof x);
  EXPECT_EQ(x, 1);
  EXPECT_EQ(acc_deviceptr(&x), nullptr);
}

TEST_F(Routines, EachWayOutCopiesAndFinalizesAsItsNameSays) {
  struct Way {
    std::function<void(void *, size_t)> leave;
    bool copies;
    int references;
  };
  const auto queued = [](void (*routine)(void *, size_t, int)) {
    return [routine](void *data, size_t bytes) { routine(data, bytes, 1); };
  };
  for (const Way &way :
       {Way{acc_copyout_finalize, true, 2}, Way{acc_delete_finalize, false, 2},
        Way{queued(acc_copyout_async), true, 1}, Way{queued(acc_delete_async), false, 1},
        Way{queued(acc_copyout_finalize_async), true, 2},
        Way{queued(acc_delete_finalize_async), false, 2}}) {
    int x = 1;
    acc_copyin_async(&x, sizeof x, 1);
    if (way.references == 2)
      acc_create_async(&x, sizeof x, 1);
    acc_wait(1);
    x = 2;
    way.leave(&x, sizeof x);
    EXPECT_FALSE(acc_is_present(&x, sizeof x));
    acc_wait(1);
    EXPECT_EQ(x, way.copies ? 1 : 2);
  }
}

TEST_F(Routines, UpdatesMoveTheNamedBytes) {
  Ints a = {1, 2};
  acc_copyin(a.data(), 8);
  a = {3, 4};
  acc_update_device(a.data(), 4);
  acc_update_self(&a[1], 4);
  EXPECT_EQ(a, (Ints{3, 2}));
  EXPECT_EQ(onDevice(a[0]), 3);
}

TEST_F(Routines, AddressesTranslateBothWays) {
  Ints a = sequence(4);
  auto *copy = static_cast<int *>(acc_copyin(a.data(), 12));
  EXPECT_EQ(acc_deviceptr(&a[2]), copy + 2);
  EXPECT_EQ(acc_hostptr(copy + 2), &a[2]);
  EXPECT_EQ(acc_hostptr(copy + 3), nullptr);
  EXPECT_TRUE(acc_is_present(&a[2], 0));
  EXPECT_FALSE(acc_is_present(&a[2], 8));
  EXPECT_EQ(Directive("parallel").address(copy), copy);
}

TEST_F(Routines, MappedMemoryStaysUntilItIsUnmapped) {
  Ints a = {1, 2};
  void *block = acc_malloc(8);
  acc_memcpy_to_device(block, sequence(2, 7).data(), 8);
  acc_map_data(a.data(), block, 8);
  Directive("parallel").map(ACC2CUDA_COPY, a).add(a, 1);
  acc_copyout_finalize(a.data(), 8);
  EXPECT_EQ(a, (Ints{1, 2}));
  acc_unmap_data(a.data());
  EXPECT_FALSE(isPresent(a));
  acc_memcpy_from_device(a.data(), block, 8);
  EXPECT_EQ(a, (Ints{8, 9}));
  acc_free(block);
  EXPECT_EQ(freeMemory(), 256 * MiB);
}

TEST_F(Routines, RawCopiesFollowTheirQueue) {
  auto *block = static_cast<int *>(acc_malloc(12));
  int in = 5;
  int out = 0;
  acc_memcpy_to_device(block, &in, 4);
  acc_memcpy_device(block + 1, block, 4);
  acc_memcpy_device_async(block + 2, block + 1, 4, 1);
  acc_memcpy_to_device_async(block + 1, &in, 4, 1);
  acc_memcpy_from_device_async(&out, block + 2, 4, 1);
  EXPECT_EQ(out, 0);
  acc_wait(1);
  EXPECT_EQ(out, 5);
  acc_free(block);
}

TEST_F(Routines, MallocGivesNullForNothingAndForTooMuch) {
  EXPECT_EQ(acc_malloc(0), nullptr);
  EXPECT_EQ(acc_malloc(257 * MiB), nullptr);
  EXPECT_EQ(acc_malloc(SIZE_MAX), nullptr);
}

TEST_F(Routines, OnTheHostAllDataIsShared) {
  acc_set_device_type(acc_device_host);
  int x = 1;
  EXPECT_EQ(acc_copyin(&x, sizeof x), &x);
  EXPECT_EQ(acc_hostptr(&x), &x);
  EXPECT_TRUE(acc_is_present(&x, sizeof x));
  auto *block = static_cast<int *>(acc_malloc(sizeof x));
  acc_memcpy_to_device(block, &x, sizeof x);
  EXPECT_EQ(*block, 1);
  acc_free(block);
}

} // namespace
