// The functions that acc2cuda/heap.h puts in place of malloc and new. Any code may be handed one of
// their blocks, so free and realloc are replaced for the whole process.

#include "heap/heap.h"

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <dlfcn.h>
#include <malloc.h>
#include <new>

using namespace acc2cuda::runtime;

namespace {

constexpr size_t defaultAlignment = alignof(std::max_align_t);

/// The definition that one of ours hides. Null while it is being looked up, which may free memory.
template <typename Function> Function *hidden(std::atomic<Function *> &found, const char *name) {
  constinit static thread_local volatile bool lookingUp = false;
  if (!found && !lookingUp) {
    lookingUp = true;
    found = reinterpret_cast<Function *>(dlsym(RTLD_NEXT, name));
    lookingUp = false;
  }
  return found;
}

constinit std::atomic<void (*)(void *)> systemFree = nullptr;
constinit std::atomic<void *(*)(void *, size_t)> systemRealloc = nullptr;

/// 0 if the memory is not the heap's.
size_t usableBytes(void *memory) {
  const Range block = heap::blockHolding(addressOf(memory));
  return block.size() != 0 ? block.end - addressOf(memory) : 0;
}

} // namespace

extern "C" {

void *acc2cuda_malloc(size_t bytes) {
  const Address block = heap::allocate(bytes, defaultAlignment);
  return block ? pointerTo(block) : std::malloc(bytes);
}

void *acc2cuda_calloc(size_t count, size_t size) {
  size_t bytes = 0;
  const Address block =
      __builtin_mul_overflow(count, size, &bytes) ? 0 : heap::allocate(bytes, defaultAlignment);
  return block ? std::memset(pointerTo(block), 0, bytes) : std::calloc(count, size);
}

void *acc2cuda_aligned_alloc(size_t alignment, size_t bytes) {
  const Address block = std::has_single_bit(alignment) ? heap::allocate(bytes, alignment) : 0;
  return block ? pointerTo(block) : memalign(alignment, bytes);
}

int acc2cuda_posix_memalign(void **result, size_t alignment, size_t bytes) {
  if (!std::has_single_bit(alignment) || alignment < sizeof(void *))
    return EINVAL;
  void *memory = acc2cuda_aligned_alloc(alignment, bytes);
  if (!memory)
    return ENOMEM;
  *result = memory;
  return 0;
}

void acc2cuda_free(void *memory) {
  if (!heap::release(addressOf(memory)))
    std::free(memory);
}

size_t acc2cuda_usable_size(void *memory) {
  const size_t bytes = usableBytes(memory);
  return bytes != 0 ? bytes : malloc_usable_size(memory);
}

void *acc2cuda_realloc(void *memory, size_t bytes) {
  if (!memory)
    return acc2cuda_malloc(bytes);
  if (bytes == 0) {
    acc2cuda_free(memory);
    return nullptr;
  }
  const size_t old = acc2cuda_usable_size(memory);
  if (bytes <= old && bytes >= old / 2 && usableBytes(memory) != 0)
    return memory;
  void *moved = acc2cuda_malloc(bytes);
  if (moved) {
    std::memcpy(moved, memory, std::min(old, bytes));
    acc2cuda_free(memory);
  }
  return moved;
}

void *acc2cuda_reallocarray(void *memory, size_t count, size_t size) {
  size_t bytes = 0;
  return acc2cuda_realloc(memory, __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes);
}

void *acc2cuda_new(size_t bytes) {
  const Address block = heap::allocate(bytes, defaultAlignment);
  return block ? pointerTo(block) : ::operator new(bytes);
}

void *acc2cuda_aligned_new(size_t bytes, size_t alignment) {
  const Address block = heap::allocate(bytes, alignment);
  return block ? pointerTo(block) : ::operator new(bytes, std::align_val_t{alignment});
}

void *acc2cuda_new_or_null(size_t bytes) {
  const Address block = heap::allocate(bytes, defaultAlignment);
  return block ? pointerTo(block) : ::operator new(bytes, std::nothrow);
}

void *acc2cuda_aligned_new_or_null(size_t bytes, size_t alignment) {
  const Address block = heap::allocate(bytes, alignment);
  return block ? pointerTo(block)
               : ::operator new(bytes, std::align_val_t{alignment}, std::nothrow);
}

void acc2cuda_delete(void *memory) {
  if (!heap::release(addressOf(memory)))
    ::operator delete(memory);
}

void acc2cuda_aligned_delete(void *memory, size_t alignment) {
  if (!heap::release(addressOf(memory)))
    ::operator delete(memory, std::align_val_t{alignment});
}

void acc2cuda_sized_aligned_delete(void *memory, size_t /*bytes*/, size_t alignment) {
  acc2cuda_aligned_delete(memory, alignment);
}

// Weak, so that they give way to a sanitizer's.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
[[gnu::weak]] void free(void *memory) noexcept {
  if (heap::release(addressOf(memory)))
    return;
  if (auto *next = hidden(systemFree, "free"))
    next(memory);
}

[[gnu::weak]] void *realloc(void *memory, size_t bytes) noexcept {
  return usableBytes(memory) != 0 ? acc2cuda_realloc(memory, bytes)
                                  : hidden(systemRealloc, "realloc")(memory, bytes);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

} // extern "C"
