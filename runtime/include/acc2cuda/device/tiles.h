// Deals a range's iterations to threads several at a time, so that they can share their loads.

#ifndef ACC2CUDA_DEVICE_TILES_H
#define ACC2CUDA_DEVICE_TILES_H

#include "platform.h"

namespace acc2cuda {

/// A thread's next Size iterations, a block's width apart so that accesses stay coalesced. It is
/// also the range and the iterator that yield it.
template <unsigned Axes, unsigned Size, class Iterations> class Tile {
public:
  ACC2CUDA_INLINE explicit Tile(const Iterations &range)
      : range_(range), first_(detail::Wide(detail::thread_index<Axes & Gangs>()) * Size * width() +
                              detail::thread_index<Axes & Block>()) {}

  ACC2CUDA_INLINE bool has(unsigned place) const { return number(place) <= range_.last(); }

  /// Past the range's end this repeats an iteration, which may be computed but not stored.
  ACC2CUDA_INLINE typename Iterations::Element operator[](unsigned place) const {
    return range_[static_cast<typename Iterations::Index>(has(place) ? number(place) : first_)];
  }

  ACC2CUDA_INLINE Tile begin() const { return *this; }
  ACC2CUDA_INLINE Tile end() const { return *this; }
  ACC2CUDA_INLINE Tile operator*() const { return *this; }
  ACC2CUDA_INLINE bool operator!=(const Tile & /*end*/) const { return first_ < range_.count(); }
  ACC2CUDA_INLINE void operator++() { first_ += detail::Wide(detail::thread_count<Axes>()) * Size; }

private:
  ACC2CUDA_INLINE static unsigned width() { return detail::thread_count<Axes & Block>(); }
  ACC2CUDA_INLINE detail::Wide number(unsigned place) const { return first_ + place * width(); }

  Iterations range_;
  detail::Wide first_;
};

template <unsigned Size, unsigned Axes, class Iterations>
ACC2CUDA_INLINE Tile<Axes, Size, Iterations> tiles(const Iterations &range) {
  return Tile<Axes, Size, Iterations>(range);
}

} // namespace acc2cuda

/// Before a loop over a tile, whose values must stay in registers.
#ifdef __CUDA_ARCH__
#define ACC2CUDA_UNROLL _Pragma("unroll")
#define ACC2CUDA_UNROLL_8 _Pragma("unroll 8")
#else
#define ACC2CUDA_UNROLL
#define ACC2CUDA_UNROLL_8
#endif

#endif // ACC2CUDA_DEVICE_TILES_H
