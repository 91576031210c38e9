// Gives a thread several of a nest's iterations at a time, so that they can share their loads.

#ifndef ACC2CUDA_DEVICE_TILES_H
#define ACC2CUDA_DEVICE_TILES_H

#include "spread.h"

namespace acc2cuda {

namespace detail {

/// The threads of a block that works on tiles. They all lie along threadIdx.x.
enum : unsigned { TileThreads = ACC2CUDA_TILE_THREADS };

/// Along one side of a block's tile, a thread has Size places, in runs of Run that lie Gap apart.
template <unsigned Side, unsigned Size, unsigned Run, unsigned Gap> struct Places {
  enum : unsigned { side = Side, size = Size, run = Run };

  ACC2CUDA_INLINE static unsigned from_first(unsigned place) {
    return place / Run * Gap + place % Run;
  }
};

/// How many elements one load from shared memory can bring.
template <class Element, unsigned Size> struct RunOf {
  enum : unsigned { most = 16 / sizeof(Element), value = Size < most ? Size : most };
};

} // namespace detail

// Layouts come in pairs, one for each side of a tile. `first` is a thread's first place, and
// `output(n)` is the place of the nth of its outputs, among which columns move fastest.

/// 16 x 16 threads with Size x Size outputs each. Neighbouring outputs fill a load of Elements.
template <unsigned Size, class Element = char[16]>
struct Columns : detail::Places<16 * Size, Size, detail::RunOf<Element, Size>::value,
                                16 * detail::RunOf<Element, Size>::value> {
  ACC2CUDA_INLINE static unsigned first(unsigned thread) { return thread % 16 * Columns::run; }
  ACC2CUDA_INLINE static unsigned place_of(unsigned output) { return output % Size; }
};
template <unsigned Size, class Element = char[16]> struct Rows : Columns<Size, Element> {
  ACC2CUDA_INLINE static unsigned first(unsigned thread) { return thread / 16 * Rows::run; }
  ACC2CUDA_INLINE static unsigned place_of(unsigned output) { return output / Size; }
};

/// The same tile as the matrix instructions leave it, with 2 x 4 warps.
template <unsigned Size> struct MatrixColumns : detail::Places<16 * Size, Size, 2, 8> {
  ACC2CUDA_INLINE static unsigned first(unsigned thread) {
    return thread / 32 % 4 * 4 * Size + thread % 4 * 2;
  }
  ACC2CUDA_INLINE static unsigned place_of(unsigned output) { return output % Size; }
};
template <unsigned Size> struct MatrixRows : detail::Places<16 * Size, Size, 1, 8> {
  ACC2CUDA_INLINE static unsigned first(unsigned thread) {
    return thread / 128 * 8 * Size + thread % 32 / 4;
  }
  ACC2CUDA_INLINE static unsigned place_of(unsigned output) { return output / Size; }
};

/// A tile of 64 x 64 in which a warp lies along a row.
struct WarpColumns : detail::Places<64, 2, 1, 32> {
  ACC2CUDA_INLINE static unsigned first(unsigned thread) { return thread % 32; }
  ACC2CUDA_INLINE static unsigned place_of(unsigned output) { return output % 2; }
};
struct WarpRows : detail::Places<64, 8, 1, 8> {
  ACC2CUDA_INLINE static unsigned first(unsigned thread) { return thread / 32; }
  ACC2CUDA_INLINE static unsigned place_of(unsigned output) { return output / 2; }
};

/// One side of a block's tile: some consecutive iterations of a loop. It is also the range and the
/// iterator that yield it, alike in all of the block's threads.
template <unsigned Axis, class Places, class Iterations> class Tile {
public:
  using Layout = Places;
  using Element = typename Iterations::Element;

  ACC2CUDA_INLINE explicit Tile(const Iterations &range)
      : range_(range), first_(detail::Wide(detail::coordinate(Axis)) * Layout::side) {}

  /// Whether this thread's output exists.
  ACC2CUDA_INLINE bool has(unsigned output) const { return offset_of(output) <= last_offset(); }

  /// Its index. Past the loop's end this repeats the last, which may be computed but not stored.
  ACC2CUDA_INLINE Element operator[](unsigned output) const { return at(offset_of(output)); }

  /// The same for any place on the tile's side.
  ACC2CUDA_INLINE Element at(unsigned offset) const {
    const unsigned last = last_offset();
    return range_[static_cast<typename Iterations::Index>(first_) +
                  (offset < last ? offset : last)];
  }

  ACC2CUDA_INLINE unsigned last_offset() const {
    const detail::Wide rest = range_.last() - first_;
    return static_cast<unsigned>(rest < Layout::side ? rest : Layout::side - 1);
  }

  ACC2CUDA_INLINE static unsigned offset_of(unsigned output) {
    return Layout::first(detail::coordinate(Vector)) + Layout::from_first(Layout::place_of(output));
  }

  ACC2CUDA_INLINE Tile begin() const { return *this; }
  ACC2CUDA_INLINE Tile end() const { return *this; }
  ACC2CUDA_INLINE Tile operator*() const { return *this; }
  ACC2CUDA_INLINE bool operator!=(const Tile & /*end*/) const { return first_ < range_.count(); }
  ACC2CUDA_INLINE void operator++() { first_ += detail::Wide(detail::extent(Axis)) * Layout::side; }

private:
  Iterations range_;
  detail::Wide first_;
};

template <class Layout, unsigned Axis, class Iterations>
ACC2CUDA_INLINE Tile<Axis, Layout, Iterations> tiles(const Iterations &range) {
  return Tile<Axis, Layout, Iterations>(range);
}

/// Up to Size consecutive iterations of a loop, for one thread.
template <unsigned Size, class Iterations> struct Strip {
  using Index = typename Iterations::Index;

  Iterations range;
  Index first;

  /// A whole strip is unrolled with no tests between, so that its iterations can share loads.
  template <class Body> ACC2CUDA_INLINE void for_each(Body body) const {
    const Index rest = range.last() - first;
    if (rest >= Size - 1) {
      const auto start = range[first];
      ACC2CUDA_UNROLL
      for (int offset = 0; offset < static_cast<int>(Size); ++offset)
        body(start + offset);
    } else {
      ACC2CUDA_NO_UNROLL
      for (Index offset = 0; offset <= rest; ++offset)
        body(range[first + offset]);
    }
  }

  template <class Body> ACC2CUDA_INLINE void for_each_guarded(Body body) const {
    const auto start = range[first];
    ACC2CUDA_UNROLL
    for (int offset = 0; offset < static_cast<int>(Size); ++offset)
      if (static_cast<Index>(offset) <= range.last() - first)
        body(start + offset);
  }
};

/// The strips of a loop that counts up by one, as a range.
template <unsigned Size, class Iterations> struct Strips {
  using Index = typename Iterations::Index;
  using Element = Strip<Size, Iterations>;

  Iterations range;

  ACC2CUDA_INLINE bool empty() const { return range.empty(); }
  ACC2CUDA_INLINE Index last() const { return range.last() / Size; }
  ACC2CUDA_INLINE Element operator[](Index number) const { return {range, number * Size}; }
};

template <unsigned Size, class Iterations>
ACC2CUDA_INLINE Strips<Size, Iterations> strips(const Iterations &range) {
  return {range};
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_TILES_H
