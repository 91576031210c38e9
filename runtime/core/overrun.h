// Inferred sections that may be longer than their arrays, whose surplus is other data's memory.

#ifndef ACC2CUDA_RUNTIME_CORE_OVERRUN_H
#define ACC2CUDA_RUNTIME_CORE_OVERRUN_H

#include "core/region.h"

namespace acc2cuda::runtime {

/// Whether all of the range lies in the process's address space.
bool isAddressable(Range range);

/// As much of the range, on both sides of `inside`, as the process can read with no gap.
Range readableAround(Address inside, Range range);

/// Gives a mapping's surplus the values that the data there has now, on the device or the host.
void fillSurplus(Region &region, const char *name, const Mapping &mapping);

/// Whether other threads of the host may store to the program's data while this one is in a region.
bool othersMayRun();

/// Keeps what the device now holds of a mapped item, for downloadChanges.
void keepOriginal(Region &region, Item &item);

/// Stores on the host only the bytes that have changed on the device. This waits for the queue.
/// A change in the mapping's surplus is an error.
void downloadChanges(Region &region, const Item &item);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_OVERRUN_H
