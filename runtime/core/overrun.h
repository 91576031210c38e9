// Inferred sections that may be longer than their arrays, whose surplus is other data's memory.

#ifndef ACC2CUDA_RUNTIME_CORE_OVERRUN_H
#define ACC2CUDA_RUNTIME_CORE_OVERRUN_H

#include "core/region.h"

namespace acc2cuda::runtime {

/// Whether all of the range lies in the process's address space.
bool isAddressable(Range range);

/// Keeps what the device now holds of a mapped item, for downloadChanges.
void keepOriginal(Region &region, Item &item);

/// Stores on the host only the bytes that have changed on the device. This waits for the queue.
void downloadChanges(Region &region, const Item &item);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_OVERRUN_H
