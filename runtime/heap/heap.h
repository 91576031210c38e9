// A heap in managed or pinned memory. Its books are kept apart from its blocks, so that allocating
// and freeing never pull a page back from the device.

#ifndef ACC2CUDA_RUNTIME_HEAP_HEAP_H
#define ACC2CUDA_RUNTIME_HEAP_HEAP_H

#include "core/backend.h"

namespace acc2cuda::runtime::heap {

/// Managed or pinned; the one thing in which the two heap libraries differ.
extern const MemoryKind kind;

/// 0 if the C library's heap is to serve instead. `alignment` is a power of two.
Address allocate(size_t bytes, size_t alignment);

/// The block that holds an address. Empty if the address is not this heap's.
Range blockHolding(Address address);

/// False if the address is not this heap's.
bool release(Address address);

} // namespace acc2cuda::runtime::heap

#endif // ACC2CUDA_RUNTIME_HEAP_HEAP_H
