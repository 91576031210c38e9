// The device's side of NVIDIA's __pgi_gangidx and its kin. A dimension is 1, 2 or 3 for x, y or z.

#ifndef ACC2CUDA_DEVICE_THREAD_INDICES_H
#define ACC2CUDA_DEVICE_THREAD_INDICES_H

#include "platform.h"

namespace acc2cuda {
namespace lib {

// The emulator's last position outlasts its kernel.
ACC2CUDA_INLINE int pgi_threadidx(int dimension) {
  return on_device() ? static_cast<int>(detail::coordinate(Vector << (dimension - 1))) : 0;
}
ACC2CUDA_INLINE int pgi_blockidx(int dimension) {
  return on_device() ? static_cast<int>(detail::coordinate(Gang << (dimension - 1))) : 0;
}
ACC2CUDA_INLINE int pgi_numthreads(int dimension) {
  return on_device() ? static_cast<int>(detail::extent(Vector << (dimension - 1))) : 1;
}
ACC2CUDA_INLINE int pgi_numblocks(int dimension) {
  return on_device() ? static_cast<int>(detail::extent(Gang << (dimension - 1))) : 1;
}

ACC2CUDA_INLINE int pgi_gangidx() {
  return on_device() ? static_cast<int>(detail::thread_index<Gangs>()) : 0;
}
ACC2CUDA_INLINE int pgi_numgangs() {
  return on_device() ? static_cast<int>(detail::thread_count<Gangs>()) : 1;
}
ACC2CUDA_INLINE int pgi_workeridx() { return pgi_threadidx(2); }
ACC2CUDA_INLINE int pgi_numworkers() { return pgi_numthreads(2); }
ACC2CUDA_INLINE int pgi_vectoridx() { return pgi_threadidx(1); }
ACC2CUDA_INLINE int pgi_vectorlength() { return pgi_numthreads(1); }

} // namespace lib
} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_THREAD_INDICES_H
