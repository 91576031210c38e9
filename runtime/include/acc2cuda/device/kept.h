// Results of reductions that stay on the device, for later kernels. host/scalars.h has the model.

#ifndef ACC2CUDA_DEVICE_KEPT_H
#define ACC2CUDA_DEVICE_KEPT_H

#include "platform.h"

namespace acc2cuda {

/// Called by the one thread that has the result. Each word for the host carries the ticket, so the
/// host can tell that it has come without a fence here.
template <class Value> ACC2CUDA_INLINE void keep(acc2cuda_keeper keeper, Value result) {
  *static_cast<Value *>(keeper.on_device) = result;
  unsigned halves[2] = {0, 0};
  __builtin_memcpy(halves, &result, sizeof result);
  for (int half = 0; half < 2; ++half)
    keeper.on_host[half] = detail::Wide(keeper.ticket) << 32 | halves[half];
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_KEPT_H
