// -gpu=mem:unified. The heap is managed. Of all other memory the host's copy is the only one that
// counts: each compute region takes what is mapped to the device, and brings back what changes.

#ifndef ACC2CUDA_RUNTIME_CORE_UNIFIED_H
#define ACC2CUDA_RUNTIME_CORE_UNIFIED_H

#include "acc2cuda/requests.h"
#include "core/region.h"
#include "core/settings.h"

namespace acc2cuda::runtime {

inline bool memoryIsUnified() { return isRequested(ACC2CUDA_REQUEST_UNIFIED); }

/// What a clause's action comes to. Only compute regions move data, and nothing need be present.
int unifiedAction(const Region &region, int action);

/// Around a compute region on a device, which meanwhile keeps those of other threads out. The
/// caller does not hold the device's lock.
void enterUnified(Region &region);
void leaveUnified();

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_UNIFIED_H
