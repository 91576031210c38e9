// The members of a struct whose `scalar_storage_order` is big-endian. Only a file that has one
// includes this.

#ifndef ACC2CUDA_DEVICE_BIG_ENDIAN_H
#define ACC2CUDA_DEVICE_BIG_ENDIAN_H

#include "proxy.h"

namespace acc2cuda {

/// It has no alignment of its own, so its struct gives it one.
template <class Value>
struct __attribute__((packed)) BigEndian : proxy::Operators<BigEndian<Value>, Value> {
  using Bits = detail::UnsignedOf<sizeof(Value)>;
  using proxy::Operators<BigEndian, Value>::operator=;

  unsigned char bytes[sizeof(Value)];

  BigEndian() = default;
  ACC2CUDA_INLINE BigEndian(Value first) { store(first); }

  ACC2CUDA_INLINE Value load() const {
    Bits bits = 0;
    for (const unsigned char byte : bytes)
      bits = static_cast<Bits>(bits << 8 | byte);
    return detail::bit_cast<Value>(bits);
  }

  ACC2CUDA_INLINE void store(Value value) {
    auto bits = detail::bit_cast<Bits>(value);
    for (unsigned at = sizeof bytes; at-- != 0; bits >>= 8)
      bytes[at] = static_cast<unsigned char>(bits);
  }
};

/// A bit-field, whose highest bit comes first. Value is the type that it is promoted to.
template <class Value, bool IsSigned, unsigned Offset, unsigned Width>
struct BigEndianBits : proxy::Operators<BigEndianBits<Value, IsSigned, Offset, Width>, Value> {
  using proxy::Operators<BigEndianBits, Value>::operator=;

  unsigned char *bytes;

  template <class Struct>
  ACC2CUDA_INLINE explicit BigEndianBits(const Struct &whole)
      : bytes(static_cast<unsigned char *>(detail::address_of(whole))) {}

  ACC2CUDA_INLINE static Value narrowed(detail::Wide bits) {
    const detail::Wide highest = detail::Wide(1) << (Width - 1);
    const detail::Wide sign = IsSigned ? highest : 0;
    return static_cast<Value>(((bits & (2 * highest - 1)) ^ sign) - sign);
  }

  ACC2CUDA_INLINE Value load() const {
    detail::Wide bits = 0;
    for (unsigned at = Offset; at != Offset + Width; ++at)
      bits = bits << 1 | (bytes[at / 8] >> (7 - at % 8) & 1);
    return narrowed(bits);
  }

  ACC2CUDA_INLINE void store(Value value) const {
    auto bits = static_cast<detail::Wide>(value);
    for (unsigned at = Offset + Width; at-- != Offset; bits >>= 1) {
      const unsigned mask = 0x80U >> at % 8;
      bytes[at / 8] = static_cast<unsigned char>((bytes[at / 8] & ~mask) | (bits & 1) * mask);
    }
  }
};

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_BIG_ENDIAN_H
