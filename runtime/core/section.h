// Turns the dimensions of a subarray into the bytes that it names.

#ifndef ACC2CUDA_RUNTIME_CORE_SECTION_H
#define ACC2CUDA_RUNTIME_CORE_SECTION_H

#include "acc2cuda/host.h"
#include "core/memory.h"

#include <array>
#include <span>

namespace acc2cuda::runtime {

using Dimensions = std::span<const acc2cuda_dimension>;

/// Bytes within one array: runs of equal width, repeated with gaps. Dimensions that leave no gap
/// are merged, so most sections are one run.
class Section {
public:
  Section() = default;
  explicit Section(Range range) : bounds(range), width(range.size()) {}
  /// Only the first dimension may be indirect. A negative or vast length is an error.
  Section(const char *name, Address base, Dimensions dimensions);

  /// From the first byte to the last.
  Range range() const { return bounds; }
  bool empty() const { return width == 0; }
  bool operator==(const Section &) const = default;

  /// Calls `visit(Address, const Box &)` for as few boxes as cover the section.
  template <typename Visit> void forEachBox(Visit visit) const {
    if (!empty())
      visitBoxes(bounds.begin, repeatCount, visit);
  }

private:
  template <typename Visit> void visitBoxes(Address begin, size_t depth, Visit &visit) const {
    if (depth <= 2) {
      visit(begin, Box{width, repeats[0], repeats[1]});
      return;
    }
    const Repeat repeat = repeats[depth - 1];
    for (size_t i = 0; i < repeat.count; ++i)
      visitBoxes(begin + (i * repeat.pitch), depth - 1, visit);
  }

  Range bounds;
  size_t width = 0;
  /// Innermost first.
  std::array<Repeat, 6> repeats = {};
  size_t repeatCount = 0;
};

/// A part of a subarray that lies in one allocation. `T **a` with `a[0:n][0:m]` has n + 1.
struct Piece {
  Address base = 0;
  /// Where `base` is stored, or 0.
  Address pointer = 0;
  Section section;
  bool isRowTable = false;
  bool isRow = false;
};

/// Calls `visit(const Piece &)` for each piece, a table before its rows.
template <typename Visit>
void forEachPiece(const char *name, Address base, Address pointer, Dimensions dimensions,
                  Visit &&visit) {
  size_t direct = std::min<size_t>(1, dimensions.size());
  while (direct < dimensions.size() && !dimensions[direct].indirect)
    ++direct;
  const Dimensions rest = dimensions.subspan(direct);
  const Piece piece = {base, pointer, Section(name, base, dimensions.first(direct)), !rest.empty(),
                       direct != 0 && dimensions.front().indirect != 0};
  visit(piece);
  if (!piece.isRowTable)
    return;
  piece.section.forEachBox([&](Address begin, const Box &box) {
    box.forEachRow(begin, [&](Range entries) {
      for (Address entry = entries.begin; entry < entries.end; entry += sizeof(Address))
        forEachPiece(name, loadPointer(entry), entry, rest, visit);
    });
  });
}

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_SECTION_H
