// The heap of -gpu=managed and, with PINNED defined, that of -gpu=pinned.

#include "acc2cuda/heap.h"

#include "Harness.h"
#include "core/backend.h"

#include <cstring>
#include <sstream>
#include <thread>

namespace {

using acc2cuda::runtime::MemoryKind;
using Heap = RuntimeTest;

MemoryKind kindOf(const void *memory) {
  return acc2cuda::runtime::backend::kindOf(acc2cuda::runtime::addressOf(memory));
}

bool isShared(const void *memory) { return kindOf(memory) != MemoryKind::Pageable; }

TEST_F(Heap, EveryWayToAllocateUsesIt) {
  struct alignas(4096) Page {
    char bytes[5000];
  };
  void *aligned = nullptr;
  ASSERT_EQ(posix_memalign(&aligned, 1024, 10), 0);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(aligned) % 1024, 0U);
  for (void *memory : {std::malloc(0), std::malloc(3 * MiB), std::calloc(5, 7), aligned,
                       std::aligned_alloc(64, 64), std::realloc(strdup("text"), 100)}) {
    EXPECT_TRUE(isShared(memory));
    std::free(memory);
  }
  const auto page = std::make_unique<Page>();
  const std::unique_ptr<int[]> numbers(new (std::nothrow) int[3]);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(page.get()) % alignof(Page), 0U);
  EXPECT_TRUE(isShared(page.get()) && isShared(numbers.get()) && isShared(sequence(9).data()));
}

TEST_F(Heap, ContentsSurviveReallocAndCallocClearsReusedBlocks) {
  auto *text = static_cast<char *>(std::malloc(5));
  std::memcpy(text, "abcd", 5);
  for (const size_t bytes : {size_t{100}, MiB, size_t{5}}) {
    text =
        static_cast<char *>(std::realloc(text, bytes)); // NOLINT(bugprone-suspicious-realloc-usage)
    EXPECT_STREQ(text, "abcd");
  }
  std::free(text);
  auto *cleared = static_cast<volatile char *>(std::calloc(5, 1));
  EXPECT_EQ(+cleared[3], 0);
  std::free(const_cast<char *>(cleared));
}

TEST_F(Heap, LibrariesCanGrowAndFreeItsBlocks) {
  std::string contents(5000, 'x');
  std::FILE *file = fmemopen(contents.data(), contents.size(), "r");
  size_t size = 4;
  auto *line = static_cast<char *>(std::malloc(size));
  EXPECT_EQ(getline(&line, &size, file), 5000);
  std::fclose(file);
  std::string word(100, ' ');
  std::istringstream(line) >> word;
  std::free(line);
  EXPECT_EQ(word, contents);
}

TEST_F(Heap, ThreadsGetBlocksOfTheirOwn) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int t = 0; t < 4; ++t)
    threads.emplace_back([t] {
      std::vector<Ints> blocks(64);
      for (size_t i = 0; i < 20000; ++i) {
        Ints &block = blocks[i % blocks.size()];
        ASSERT_EQ(std::ranges::count(block, t), std::ssize(block));
        block = Ints(i * 7 % 300, t);
      }
    });
}

#ifdef PINNED

TEST_F(Heap, PinnedDataIsStillCopied) {
  Ints a = {1};
  EXPECT_EQ(kindOf(a.data()), MemoryKind::Pinned);
  Directive("parallel").map(ACC2CUDA_COPYIN, a).add(a, 1);
  EXPECT_EQ(a[0], 1);
}

#else

TEST_F(Heap, ManagedDataNeedsNoClauseAndIsCopiedOnlyOnCapture) {
  Ints a = {1};
  Ints b = {1};
  EXPECT_TRUE(isPresent(a));
  Directive("parallel").add(a, 1);
  Directive("parallel").map(ACC2CUDA_COPYIN, a).add(a, 1);
  Directive("parallel").map(ACC2CUDA_COPYIN | ACC2CUDA_CAPTURE, a).add(a, 100);
  Directive("update").update(ACC2CUDA_TO_HOST, a);
  EXPECT_EQ(a[0], 3);
  Directive region("kernels");
  EXPECT_TRUE(acc2cuda_separate_arrays(&region, a.data(), b.data()));
  EXPECT_FALSE(acc2cuda_separate_arrays(&region, a.data(), a.data()));
}

TEST_F(Heap, ItTakesNoMoreThanTheDeviceHasFree) {
  void *first = std::malloc(200 * MiB);
  testing::internal::CaptureStderr();
  void *second = std::malloc(100 * MiB);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("do not fit"), std::string::npos);
  EXPECT_TRUE(isShared(first));
  EXPECT_FALSE(isShared(second));
  std::free(first);
  std::free(second);
  void *third = std::malloc(100 * MiB);
  EXPECT_TRUE(isShared(third));
  std::free(third);
}

#endif

} // namespace
