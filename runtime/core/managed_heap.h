// What the core knows of the heap of -gpu=managed, which is a library apart.

#ifndef ACC2CUDA_RUNTIME_CORE_MANAGED_HEAP_H
#define ACC2CUDA_RUNTIME_CORE_MANAGED_HEAP_H

#include "core/memory.h"

#include <atomic>

namespace acc2cuda::runtime {

/// The heap sets this if it is managed. Gives the block that holds an address, or an empty range.
inline constinit std::atomic<Range (*)(Address)> findManagedBlock = nullptr;

/// The bytes of the largest block so far, of that heap or of device memory.
inline constinit std::atomic<size_t> largestBlock = 0;

inline void noteBlock(size_t bytes) {
  size_t known = largestBlock;
  while (known < bytes && !largestBlock.compare_exchange_weak(known, bytes)) {
  }
}

inline bool heapIsManaged() { return findManagedBlock != nullptr; }

inline Range managedBlockHolding(Address address) {
  const auto find = findManagedBlock.load();
  return find ? find(address) : Range{};
}

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_MANAGED_HEAP_H
