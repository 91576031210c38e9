// Moves bytes between the host and a region's device. The caller holds the device's lock.

#ifndef ACC2CUDA_RUNTIME_CORE_TRANSFER_H
#define ACC2CUDA_RUNTIME_CORE_TRANSFER_H

#include "core/region.h"

namespace acc2cuda::runtime {

/// Queues one copy of the program's data.
void copy(Region &region, const char *name, const Copy &copy, int action = 0);

/// Queues the storing of some bytes, as they are now, in device memory.
void store(Region &region, Address to, const void *bytes, size_t size);

/// Copies a section of a mapping. Attached pointers keep their values on both sides.
void transfer(Region &region, const Item &item, Direction direction);

/// Queues the region's patches, neighbours together.
void applyPatches(Region &region);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_TRANSFER_H
