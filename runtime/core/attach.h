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

/// Gives the device's copy of a pointer in `holder` a value, and leaves its counter alone. False if
/// it has that value already.
bool pointAt(Region &region, Mapping &holder, Address pointer, Address hostValue,
             Address deviceValue);

/// After what was at `before` on the device has moved into `target`: changes the pointers to it
/// that have no count.
void reattachUncounted(Region &region, Range before, const Mapping &target);

/// What the host's pointer is to hold after a download that has found `deviceValue` in its copy.
Address valueForHost(PresentTable &table, Address pointer, const Attachment &attachment,
                     Address deviceValue);

/// After `target` has moved: changes where an attached pointer leads, and not its counter.
void reattach(Region &region, int action, Address pointer, const Mapping &target);

/// `action` may have ACC2CUDA_VECTOR and ACC2CUDA_FINALIZE.
void detach(Region &region, int action, Address pointer);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_ATTACH_H
