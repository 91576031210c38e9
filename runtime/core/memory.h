// Addresses, ranges and strided boxes of bytes.

#ifndef ACC2CUDA_RUNTIME_CORE_MEMORY_H
#define ACC2CUDA_RUNTIME_CORE_MEMORY_H

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace acc2cuda::runtime {

/// An integer, because the runtime compares and offsets addresses of unrelated objects.
using Address = uintptr_t;

inline Address addressOf(const volatile void *pointer) {
  return reinterpret_cast<Address>(pointer);
}
inline void *pointerTo(Address address) { return std::bit_cast<void *>(address); }

/// The value of the host pointer that is stored at `address`.
inline Address loadPointer(Address address) {
  Address value = 0;
  std::memcpy(&value, pointerTo(address), sizeof value);
  return value;
}

constexpr size_t KiB = 1024;
constexpr size_t MiB = 1024 * KiB;

constexpr size_t roundUp(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

struct Range {
  Address begin = 0;
  Address end = 0;

  size_t size() const { return end - begin; }
  bool contains(Address address) const { return begin <= address && address < end; }
  bool contains(Range other) const { return begin <= other.begin && other.end <= end; }
  bool overlaps(Range other) const { return begin < other.end && other.begin < end; }
  Range hull(Range other) const { return {std::min(begin, other.begin), std::max(end, other.end)}; }
  bool operator==(const Range &) const = default;
};

inline Range rangeOf(const volatile void *memory, size_t bytes) {
  return {addressOf(memory), addressOf(memory) + bytes};
}

/// `count` repetitions, `pitch` bytes apart.
struct Repeat {
  size_t count = 1;
  size_t pitch = 0;

  bool operator==(const Repeat &) const = default;
};

/// Slices of rows of `width` bytes.
struct Box {
  size_t width = 0;
  Repeat rows = {};
  Repeat slices = {};

  size_t bytes() const { return width * rows.count * slices.count; }
  bool contiguous() const { return rows.count == 1 && slices.count == 1; }
  Range at(Address begin) const {
    return {begin,
            begin + ((slices.count - 1) * slices.pitch) + ((rows.count - 1) * rows.pitch) + width};
  }
  /// Calls `visit(Range)` for each row of a box that starts at `begin`.
  template <typename Visit> void forEachRow(Address begin, Visit visit) const {
    for (size_t slice = 0; slice < slices.count; ++slice)
      for (size_t row = 0; row < rows.count; ++row) {
        const Address at = begin + (slice * slices.pitch) + (row * rows.pitch);
        visit(Range{at, at + width});
      }
  }
  /// The same bytes with no gaps.
  Box packed() const { return {width, {rows.count, width}, {slices.count, width * rows.count}}; }
};

/// Copies within the host's memory, between boxes that differ only in their pitches.
inline void copyBox(Address to, const Box &toBox, Address from, const Box &fromBox) {
  for (size_t slice = 0; slice < toBox.slices.count; ++slice)
    for (size_t row = 0; row < toBox.rows.count; ++row)
      std::memmove(pointerTo(to + (slice * toBox.slices.pitch) + (row * toBox.rows.pitch)),
                   pointerTo(from + (slice * fromBox.slices.pitch) + (row * fromBox.rows.pitch)),
                   toBox.width);
}

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_MEMORY_H
