// The functions that a checked program calls: ThreadSanitizer's interface, the parts of the C
// library that acc2cuda/check.h renames, and the allocators that the linker wraps.

#include "check/checker.h"

#include <cstdio>
#include <cstdlib>

namespace acc2cuda::check {
namespace {

enum class Does : uint8_t { Read, Write, AtomicRead, AtomicWrite };

[[gnu::noinline]] void check(const Touch &touch) {
  if (mode == Mode::Kernel)
    Inside()->kernel.touch(touch);
  else
    Inside()->mirrors.onHost(touch);
}

/// Always inline, so that the return address is the program's.
[[gnu::always_inline]] inline void touch(const volatile void *memory, size_t size, Does does) {
  const Range bytes = rangeOf(memory, size);
  if (size != 0 && (mode == Mode::Kernel || (mode == Mode::Host && Mirrors::mayConcern(bytes))))
    check({bytes, does == Does::Write || does == Does::AtomicWrite, does >= Does::AtomicRead,
           addressOf(__builtin_return_address(0))});
}

[[gnu::always_inline]] inline void update(const volatile void *memory, size_t size) {
  touch(memory, size, Does::AtomicRead);
  touch(memory, size, Does::AtomicWrite);
}

/// The device library takes a lock with an exchange that acquires, and gives it back with a store
/// that releases. Neither touches the program's data.
bool changesLock(bool isOfLock, bool takes) {
  if (!isOfLock || mode != Mode::Kernel)
    return false;
  Inside()->kernel.setLocked(takes);
  return true;
}

/// It counts a reduction's gangs in with an update that acquires and releases.
void noteOrder(int order) {
  if (order == __ATOMIC_ACQ_REL && mode == Mode::Kernel)
    Inside()->kernel.followEarlierBlocks();
}

/// What a kernel allocates is its own. What the host does has no past.
void *allocated(void *memory, size_t size) {
  const Range bytes = rangeOf(memory, size);
  if (!memory || size == 0)
    return memory;
  if (mode == Mode::Kernel)
    Inside()->areas.lend(bytes);
  else if (mode == Mode::Host && Mirrors::mayConcern(bytes))
    Inside()->mirrors.forget(bytes);
  return memory;
}

__extension__ using Wide = unsigned __int128;

/// Runs an operation on 16 bytes, for which the processor's instructions would need libatomic.
template <typename Operation> auto underLock(Operation operation) {
  const Inside checker;
  return operation();
}

template <typename Word> Word load(const volatile Word *word) {
  if constexpr (sizeof(Word) == sizeof(Wide))
    return underLock([&] { return *word; });
  else
    return __atomic_load_n(word, __ATOMIC_SEQ_CST);
}

template <typename Word> bool exchangeIf(volatile Word *word, Word *expected, Word value) {
  if constexpr (sizeof(Word) == sizeof(Wide))
    return underLock([&] {
      const Word found = *word;
      const bool same = std::exchange(*expected, found) == found;
      if (same)
        *word = value;
      return same;
    });
  else
    return __atomic_compare_exchange_n(word, expected, value, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
}

/// Gives the value before.
template <typename Word, typename Change> Word apply(volatile Word *word, Change change) {
  Word old = load(word);
  while (!exchangeIf(word, &old, static_cast<Word>(change(old)))) {
  }
  return old;
}

} // namespace
} // namespace acc2cuda::check

using namespace acc2cuda::check;

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,misc-use-internal-linkage)
extern "C" {

void __tsan_init() {}
void __tsan_func_entry(void * /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}
void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int /*order*/) {}

void __tsan_vptr_read(void **pointer) { touch(pointer, sizeof *pointer, Does::Read); }
void __tsan_vptr_update(void **pointer, void * /*value*/) {
  touch(pointer, sizeof *pointer, Does::Write);
}
void __tsan_read_range(void *memory, size_t bytes) { touch(memory, bytes, Does::Read); }
void __tsan_write_range(void *memory, size_t bytes) { touch(memory, bytes, Does::Write); }

#define ACC2CUDA_FETCH(bits, Word, name, result)                                                   \
  Word __tsan_atomic##bits##_fetch_##name(volatile Word *word, Word value, int order) {            \
    update(word, sizeof value);                                                                    \
    noteOrder(order);                                                                              \
    return apply(word, [=](Word old) { return result; });                                          \
  }

#define ACC2CUDA_HOOKS(bytes, bits, Word)                                                          \
  void __tsan_read##bytes(void *memory) { touch(memory, bytes, Does::Read); }                      \
  void __tsan_write##bytes(void *memory) { touch(memory, bytes, Does::Write); }                    \
  void __tsan_unaligned_read##bytes(void *memory) { touch(memory, bytes, Does::Read); }            \
  void __tsan_unaligned_write##bytes(void *memory) { touch(memory, bytes, Does::Write); }          \
  Word __tsan_atomic##bits##_load(const volatile Word *word, int /*order*/) {                      \
    touch(word, bytes, Does::AtomicRead);                                                          \
    return load(word);                                                                             \
  }                                                                                                \
  void __tsan_atomic##bits##_store(volatile Word *word, Word value, int order) {                   \
    if (!changesLock(order == __ATOMIC_RELEASE, false))                                            \
      touch(word, bytes, Does::AtomicWrite);                                                       \
    apply(word, [=](Word) { return value; });                                                      \
  }                                                                                                \
  Word __tsan_atomic##bits##_exchange(volatile Word *word, Word value, int order) {                \
    if (!changesLock(order == __ATOMIC_ACQUIRE, true))                                             \
      update(word, bytes);                                                                         \
    return apply(word, [=](Word) { return value; });                                               \
  }                                                                                                \
  int __tsan_atomic##bits##_compare_exchange_strong(volatile Word *word, Word *expected,           \
                                                    Word value, int, int) {                        \
    update(word, bytes);                                                                           \
    return exchangeIf(word, expected, value);                                                      \
  }                                                                                                \
  int __tsan_atomic##bits##_compare_exchange_weak(volatile Word *word, Word *expected, Word value, \
                                                  int, int) {                                      \
    update(word, bytes);                                                                           \
    return exchangeIf(word, expected, value);                                                      \
  }                                                                                                \
  Word __tsan_atomic##bits##_compare_exchange_val(volatile Word *word, Word expected, Word value,  \
                                                  int, int) {                                      \
    update(word, bytes);                                                                           \
    exchangeIf(word, &expected, value);                                                            \
    return expected;                                                                               \
  }                                                                                                \
  ACC2CUDA_FETCH(bits, Word, add, old + value)                                                     \
  ACC2CUDA_FETCH(bits, Word, sub, old - value)                                                     \
  ACC2CUDA_FETCH(bits, Word, and, old &value)                                                      \
  ACC2CUDA_FETCH(bits, Word, or, old | value)                                                      \
  ACC2CUDA_FETCH(bits, Word, xor, old ^ value)                                                     \
  ACC2CUDA_FETCH(bits, Word, nand, ~(old & value))

ACC2CUDA_HOOKS(1, 8, uint8_t)
ACC2CUDA_HOOKS(2, 16, uint16_t)
ACC2CUDA_HOOKS(4, 32, uint32_t)
ACC2CUDA_HOOKS(8, 64, uint64_t)
ACC2CUDA_HOOKS(16, 128, Wide)

void *__tsan_memmove(void *to, const void *from, size_t bytes) {
  touch(from, bytes, Does::Read);
  touch(to, bytes, Does::Write);
  return std::memmove(to, from, bytes);
}
[[gnu::alias("__tsan_memmove")]] void *__tsan_memcpy(void *to, const void *from, size_t bytes);

void *__tsan_memset(void *to, int value, size_t bytes) {
  touch(to, bytes, Does::Write);
  return std::memset(to, value, bytes);
}

int acc2cuda_check_memcmp(const void *one, const void *other, size_t bytes) {
  touch(one, bytes, Does::Read);
  touch(other, bytes, Does::Read);
  return std::memcmp(one, other, bytes);
}

size_t acc2cuda_check_fread(void *to, size_t size, size_t count, FILE *file) {
  count = std::fread(to, size, count, file);
  touch(to, size * count, Does::Write);
  return count;
}

size_t acc2cuda_check_fwrite(const void *from, size_t size, size_t count, FILE *file) {
  touch(from, size * count, Does::Read);
  return std::fwrite(from, size, count, file);
}

void acc2cuda_check_qsort(void *array, size_t count, size_t size,
                          int (*compare)(const void *, const void *)) {
  touch(array, count * size, Does::Read);
  touch(array, count * size, Does::Write);
  std::qsort(array, count, size, compare);
}

void *__real_malloc(size_t);
void *__real_calloc(size_t, size_t);
void *__real_realloc(void *, size_t);
void *__real_aligned_alloc(size_t, size_t);
int __real_posix_memalign(void **, size_t, size_t);
void *__real__Znwm(size_t);
void *__real__Znam(size_t);

void *__wrap_malloc(size_t bytes) { return allocated(__real_malloc(bytes), bytes); }
void *__wrap_calloc(size_t count, size_t size) {
  return allocated(__real_calloc(count, size), count * size);
}
void *__wrap_realloc(void *memory, size_t bytes) {
  return allocated(__real_realloc(memory, bytes), bytes);
}
void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
  return allocated(__real_aligned_alloc(alignment, bytes), bytes);
}
int __wrap_posix_memalign(void **memory, size_t alignment, size_t bytes) {
  const int error = __real_posix_memalign(memory, alignment, bytes);
  if (error == 0)
    allocated(*memory, bytes);
  return error;
}
void *__wrap__Znwm(size_t bytes) { return allocated(__real__Znwm(bytes), bytes); }
void *__wrap__Znam(size_t bytes) { return allocated(__real__Znam(bytes), bytes); }

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,misc-use-internal-linkage)
