// Attachment counters. The caller holds the device's lock, and applies the region's patches after.

#ifndef ACC2CUDA_RUNTIME_CORE_ATTACH_H
#define ACC2CUDA_RUNTIME_CORE_ATTACH_H

#include "core/region.h"

namespace acc2cuda::runtime {

/// Makes the device's copy of the pointer at `pointer` lead into `target`, or keep the host's value
/// if that is null. False if the pointer is not present. `action` may have ACC2CUDA_VECTOR.
bool attach(Region &region, int action, Address pointer, const Mapping *target);

/// The same for whatever the pointer now leads to. False also if that is not on the device.
bool attachToPointee(Region &region, int action, Address pointer);

/// After `target` has moved: changes where an attached pointer leads, and not its counter.
void reattach(Region &region, int action, Address pointer, const Mapping &target);

/// `action` may have ACC2CUDA_VECTOR and ACC2CUDA_FINALIZE.
void detach(Region &region, int action, Address pointer);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_ATTACH_H
