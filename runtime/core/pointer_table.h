// Where the pointers lie in a type, as the translator lists them for acc2cuda_follow.

#ifndef ACC2CUDA_RUNTIME_CORE_POINTER_TABLE_H
#define ACC2CUDA_RUNTIME_CORE_POINTER_TABLE_H

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace acc2cuda::runtime {

struct PointerLayout;

/// A member or an element. acc2cuda/host/data.h says what each word of a table means.
struct Slot {
  enum class Kind : uint8_t { Vector, Counted, Pointer, Array, Bound, Copied, Unread, Class };

  /// Such as ".grid.cells", or empty for the object itself.
  std::string name;
  size_t offset = 0;
  Kind kind = Kind::Copied;
  /// Of an Array.
  size_t count = 0;
  /// Of a Counted one.
  ptrdiff_t countOffset = 0;
  size_t elementBytes = 0;
  bool isTerminated = false;
  bool isOne = false;
  bool isIndexed = false;
  bool isEnd = false;
  bool isWritten = false;
  bool isAssigned = false;
  bool isUnseen = false;
  const PointerLayout *target = nullptr;

  bool isFollowed() const { return kind <= Kind::Pointer || isIndexed; }
  /// Whether it says how many elements it leads to.
  bool hasLength() const { return kind <= Kind::Counted; }
};

struct PointerLayout {
  size_t size = 0;
  /// In the order of their kinds, so that what brings data precedes what looks for it.
  std::vector<Slot> slots;
  /// Those of the kind Class, which are not among the others.
  std::vector<Slot> classes;
};

/// The first layout of a table. `table` is a string literal, and the result lasts as long.
const PointerLayout &readPointerTable(const char *table);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_POINTER_TABLE_H
