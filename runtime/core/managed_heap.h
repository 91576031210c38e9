// What the core knows of the heap of -gpu=managed, which is a library apart.

#ifndef ACC2CUDA_RUNTIME_CORE_MANAGED_HEAP_H
#define ACC2CUDA_RUNTIME_CORE_MANAGED_HEAP_H

#include "core/memory.h"

#include <atomic>

namespace acc2cuda::runtime {

/// Null unless the heap is managed. Gives the block that holds an address, or an empty range.
inline constinit std::atomic<Range (*)(Address)> findManagedBlock = nullptr;

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_MANAGED_HEAP_H
