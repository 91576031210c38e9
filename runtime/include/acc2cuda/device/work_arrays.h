// Holds a routine's large local variable on the heap. CUDA would reserve a stack of that size for
// every thread that the GPU can hold. Only a file that needs it includes this.

#ifndef ACC2CUDA_DEVICE_WORK_ARRAYS_H
#define ACC2CUDA_DEVICE_WORK_ARRAYS_H

#include "stop.h"

namespace acc2cuda {

/// `Reference` is the type of the variable that comes to name the memory. `place` is its line.
class WorkArray {
public:
  WorkArray() = default;
  WorkArray(const WorkArray &) = delete;
  WorkArray &operator=(const WorkArray &) = delete;
  ACC2CUDA_INLINE ~WorkArray() { ACC2CUDA_LIBC(free)(memory_); }

  template <class Reference> ACC2CUDA_INLINE Reference take(const char *place) {
    memory_ = ACC2CUDA_LIBC(malloc)(sizeof(Reference));
    if (memory_ == nullptr) {
      const lib::At here = {place};
      here.throwing("found no room for a work array; raise NV_ACC_CUDA_HEAPSIZE");
      here.abort();
    }
    return *static_cast<typename detail::WithoutReference<Reference>::Type *>(memory_);
  }

  template <class Reference> ACC2CUDA_INLINE Reference zeroed(const char *place) {
    Reference variable = take<Reference>(place);
    ACC2CUDA_LIBC(memset)(memory_, 0, sizeof(Reference));
    return variable;
  }

private:
  void *memory_ = nullptr;
};

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_WORK_ARRAYS_H
