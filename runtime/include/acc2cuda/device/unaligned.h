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
  void *bytes = const_cast<void *>(static_cast<const volatile void *>(address));
#ifdef ACC2CUDA_ARCH
  // nvcc takes what a reference refers to for aligned, and would merge the bytes again.
  asm("" : "+l"(bytes));
#endif
  return static_cast<Unaligned<Value> *>(bytes);
}

/// For a library function that takes a reference, and reads it as aligned.
template <class Value> ACC2CUDA_INLINE Value aligned_copy(Value value) { return value; }

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_UNALIGNED_H
