// Pools small blocks in slabs, and keeps some large ones for reuse, because the driver is slow to
// allocate and waits for the device to free.

#include "heap/heap.h"

#include "core/choice.h"
#include "core/error.h"
#include "core/managed_heap.h"

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

// Null unless the program has AddressSanitizer.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] const char *
__asan_locate_address(void *address, char *name, size_t nameBytes, void **begin, size_t *bytes);
// NOLINTEND(bugprone-reserved-identifier)

namespace acc2cuda::runtime::heap {
namespace {

constexpr size_t leastBlock = 16;
constexpr size_t mostPooledBlock = 256 * KiB;
constexpr size_t slabBytes = 2 * MiB;
/// What the backend promises.
constexpr size_t chunkAlignment = 256;
constexpr size_t mostIdleBytes = 1024 * MiB;

/// One allocation from the backend: a slab of equal blocks, or one large block.
struct Chunk {
  size_t bytes;
  size_t blockBytes;
  int device = 0;
};

struct SizeClass {
  std::vector<Address> freed;
  /// What is left of the newest slab.
  Range unused;
};

/// The backend is never called under the lock: the driver's own threads come here to free memory.
struct Books {
  std::mutex mutex;
  std::map<Address, Chunk> chunks;
  std::array<SizeClass, std::bit_width(mostPooledBlock)> classes;
  /// Large blocks that have been freed, by size.
  std::multimap<size_t, Address> idle;
  size_t idleBytes = 0;
  size_t takenBytes = 0;
};

Books &books() {
  static Books &instance = *new Books;
  return instance;
}

/// Every chunk has been within these, which settles most foreign addresses without the lock.
constinit std::atomic<Address> lowest = UINTPTR_MAX;
constinit std::atomic<Address> highest = 0;

/// What the heap and the backend allocate for themselves comes from the C library.
constinit thread_local bool insideHeap = false;

class Inside {
public:
  Inside() : outer(std::exchange(insideHeap, true)) {}
  Inside(const Inside &) = delete;
  Inside &operator=(const Inside &) = delete;
  ~Inside() { insideHeap = outer; }

private:
  bool outer;
};

bool mayOwn(Address address) { return !insideHeap && lowest <= address && address < highest; }

Range sanitizedBlockHolding(Address address) {
  void *begin = nullptr;
  size_t bytes = 0;
  const std::string_view where =
      __asan_locate_address(pointerTo(address), nullptr, 0, &begin, &bytes);
  return where == "heap" ? Range{addressOf(begin), addressOf(begin) + std::max<size_t>(bytes, 1)}
                         : Range{};
}

/// The first directive reports a number that is no device's.
int deviceOfHeap() { return std::min(currentDeviceNumber(), backend::deviceCount() - 1); }

/// The most that the heap may take; 0 if the C library's is to serve.
size_t limit() {
  static const size_t bytes = []() -> size_t {
    if (backend::deviceCount() == 0)
      return 0;
    // An emulated device can reach any memory, and AddressSanitizer guards only its own blocks.
    if (__asan_locate_address && backend::properties(0).emulated) {
      if (kind == MemoryKind::Managed)
        findManagedBlock = sanitizedBlockHolding;
      return 0;
    }
    if (kind == MemoryKind::Pinned)
      return SIZE_MAX;
    findManagedBlock = blockHolding;
    return backend::freeMemory(deviceOfHeap());
  }();
  return bytes;
}

SizeClass &classOf(size_t blockBytes) { return books().classes[std::countr_zero(blockBytes)]; }

void releaseChunk(Address begin) {
  std::unique_lock lock(books().mutex);
  const Chunk chunk = books().chunks.extract(begin).mapped();
  books().takenBytes -= chunk.bytes;
  lock.unlock();
  backend::releaseShared(chunk.device, kind, begin);
}

void releaseIdleBlocks() {
  std::unique_lock lock(books().mutex);
  const auto idle = std::exchange(books().idle, {});
  books().idleBytes = 0;
  lock.unlock();
  for (const auto &[bytes, begin] : idle)
    releaseChunk(begin);
}

Address tryToAddChunk(Chunk chunk) {
  std::unique_lock lock(books().mutex);
  if (chunk.bytes > limit() - books().takenBytes)
    return 0;
  books().takenBytes += chunk.bytes;
  lock.unlock();
  chunk.device = deviceOfHeap();
  const Address begin = backend::allocateShared(chunk.device, kind, chunk.bytes);
  lock.lock();
  if (!begin) {
    books().takenBytes -= chunk.bytes;
    return 0;
  }
  books().chunks.emplace(begin, chunk);
  lowest = std::min(lowest.load(), begin);
  highest = std::max(highest.load(), begin + chunk.bytes);
  return begin;
}

Address addChunk(Chunk chunk) {
  if (const Address begin = tryToAddChunk(chunk))
    return begin;
  releaseIdleBlocks();
  return tryToAddChunk(chunk);
}

Address allocateSmall(size_t blockBytes) {
  SizeClass &sizeClass = classOf(blockBytes);
  std::unique_lock lock(books().mutex);
  if (!sizeClass.freed.empty()) {
    const Address block = sizeClass.freed.back();
    sizeClass.freed.pop_back();
    return block;
  }
  if (sizeClass.unused.size() == 0) {
    lock.unlock();
    const Address slab = addChunk({slabBytes, blockBytes});
    if (!slab)
      return 0;
    lock.lock();
    // Another thread may have added a slab meanwhile.
    for (Address block = sizeClass.unused.begin; block < sizeClass.unused.end; block += blockBytes)
      sizeClass.freed.push_back(block);
    sizeClass.unused = {slab, slab + slabBytes};
  }
  return std::exchange(sizeClass.unused.begin, sizeClass.unused.begin + blockBytes);
}

Address allocateLarge(size_t bytes) {
  noteBlock(bytes);
  {
    const std::scoped_lock lock(books().mutex);
    const auto fit = books().idle.lower_bound(bytes);
    if (fit != books().idle.end() && fit->first - bytes <= bytes / 4) {
      books().idleBytes -= fit->first;
      return books().idle.extract(fit).mapped();
    }
  }
  return addChunk({bytes, bytes});
}

/// The caller holds the lock.
Range findBlock(Address address) {
  const auto next = books().chunks.upper_bound(address);
  if (next == books().chunks.begin())
    return {};
  const auto [begin, chunk] = *std::prev(next);
  if (address - begin >= chunk.bytes)
    return {};
  const Address block = address - (address - begin) % chunk.blockBytes;
  return {block, block + chunk.blockBytes};
}

void warnOnce(size_t bytes) {
  static std::atomic<bool> warned = false;
  if (kind == MemoryKind::Managed && !warned.exchange(true))
    warn(format("%zu more bytes of managed memory do not fit in the %zu that the device had free; "
                "what does not fit is ordinary host memory, and needs data clauses",
                bytes, limit()));
}

} // namespace

Address allocate(size_t bytes, size_t alignment) {
  if (insideHeap || bytes > PTRDIFF_MAX / 2 || alignment > PTRDIFF_MAX / 2)
    return 0;
  const Inside inside;
  if (limit() == 0)
    return 0;
  // A block is aligned to its size, as far as its chunk is. Beyond that, part of it is skipped.
  const size_t needed =
      alignment <= chunkAlignment ? std::max({bytes, alignment, leastBlock}) : bytes + alignment;
  const Address block =
      needed <= mostPooledBlock ? allocateSmall(std::bit_ceil(needed)) : allocateLarge(needed);
  if (!block)
    warnOnce(bytes);
  return roundUp(block, alignment);
}

Range blockHolding(Address address) {
  if (!mayOwn(address))
    return {};
  const Inside inside;
  const std::scoped_lock lock(books().mutex);
  return findBlock(address);
}

bool release(Address address) {
  if (!mayOwn(address))
    return false;
  const Inside inside;
  std::unique_lock lock(books().mutex);
  const Range block = findBlock(address);
  if (block.size() == 0)
    return false;
  if (block.size() <= mostPooledBlock) {
    classOf(block.size()).freed.push_back(block.begin);
  } else if (books().idleBytes + block.size() <= mostIdleBytes) {
    books().idle.emplace(block.size(), block.begin);
    books().idleBytes += block.size();
  } else {
    lock.unlock();
    releaseChunk(block.begin);
  }
  return true;
}

} // namespace acc2cuda::runtime::heap
