// Objects at any address, such as the members of packed structs. The host's loads and stores take
// them as they are, while a GPU's need the address to be a multiple of the size.

#ifndef ACC2CUDA_DEVICE_UNALIGNED_H
#define ACC2CUDA_DEVICE_UNALIGNED_H

#include "traits.h"

namespace acc2cuda {

#pragma pack(push, 1)
/// The compiler reads and writes its member by bytes.
template <class Value> struct __attribute__((may_alias)) Unaligned {
  Value value;
};
#pragma pack(pop)

/// `unaligned(&x)->value` is `x`.
template <class Value> ACC2CUDA_INLINE Unaligned<Value> *unaligned(Value *address) {
  return static_cast<Unaligned<Value> *>(
      const_cast<void *>(static_cast<const volatile void *>(address)));
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_UNALIGNED_H
