// Reads an array across a tile's rows, through shared memory, so that the reads are coalesced.

#ifndef ACC2CUDA_DEVICE_TRANSPOSES_H
#define ACC2CUDA_DEVICE_TRANSPOSES_H

#include "tiles.h"

namespace acc2cuda {

namespace detail {

/// The padding keeps both a row and a column out of bank conflicts.
template <class Word> struct SquareTile {
  Word words[WarpColumns::side][WarpColumns::side + 1];
};

} // namespace detail

/// An element for each of a thread's outputs.
template <class Value> struct Transposed {
  enum : unsigned { Outputs = unsigned(WarpRows::size) * WarpColumns::size };

  Value values[Outputs];

  ACC2CUDA_INLINE Value &operator[](unsigned output) { return values[output]; }

  /// Each thread gets the values from its places' mirror images. The whole block must call it.
  template <class RowTile, class ColumnTile> ACC2CUDA_INLINE void turn() {
    using Word = detail::UnsignedOf<sizeof(Value)>;
    auto &tile = detail::shared_memory<detail::SquareTile<Word>, Word>().words;
    detail::block_barrier();
    ACC2CUDA_UNROLL
    for (unsigned output = 0; output < Outputs; ++output)
      tile[RowTile::offset_of(output)][ColumnTile::offset_of(output)] =
          detail::bit_cast<Word>(values[output]);
    detail::block_barrier();
    ACC2CUDA_UNROLL
    for (unsigned output = 0; output < Outputs; ++output)
      values[output] =
          detail::bit_cast<Value>(tile[ColumnTile::offset_of(output)][RowTile::offset_of(output)]);
  }

  /// Puts each output's value at `locate(row, column)`. The whole block must call it.
  template <class RowTile, class ColumnTile, class Locate>
  ACC2CUDA_INLINE void store(const RowTile &rows, const ColumnTile &columns, Locate locate) {
    turn<RowTile, ColumnTile>();
    ACC2CUDA_UNROLL
    for (unsigned output = 0; output < Outputs; ++output) {
      const unsigned row = ColumnTile::offset_of(output);
      const unsigned column = RowTile::offset_of(output);
      if (row <= rows.last_offset() && column <= columns.last_offset())
        *locate(rows.at(row), columns.at(column)) = values[output];
    }
  }
};

/// Gives each output `load(row, column)`, which a warp calls for consecutive rows. The whole block
/// must call it.
template <class RowTile, class ColumnTile, class Load>
ACC2CUDA_INLINE auto transposed(const RowTile &rows, const ColumnTile &columns, Load load)
    -> Transposed<decltype(load(rows[0], columns[0]))> {
  Transposed<decltype(load(rows[0], columns[0]))> mine;
  // A sequential loop around the tiles may have had another thread store these elements.
  detail::block_barrier();
  ACC2CUDA_UNROLL
  for (unsigned output = 0; output < mine.Outputs; ++output)
    mine.values[output] =
        load(rows.at(ColumnTile::offset_of(output)), columns.at(RowTile::offset_of(output)));
  mine.template turn<RowTile, ColumnTile>();
  return mine;
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_TRANSPOSES_H
