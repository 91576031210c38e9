// Deals a range's iterations to the threads along some axes.

#ifndef ACC2CUDA_DEVICE_SPREAD_H
#define ACC2CUDA_DEVICE_SPREAD_H

#include "platform.h"
#include "ranges.h"

namespace acc2cuda {
namespace detail {

/// The numbers from 0 to `last` that fall to this thread. A step costs one addition and one
/// comparison, made before the addition so that it does not matter if that wraps.
template <unsigned Axes, class Index> struct Cursor {
  Index number;
  Index stride;
  /// Numbers below this have a successor.
  Index limit;
  bool valid;

  ACC2CUDA_INLINE Cursor(bool empty, Index last) {
    const ThreadNumber<Axes> thread = thread_index<Axes>();
    const ThreadNumber<Axes> threads = thread_count<Axes>();
    number = static_cast<Index>(thread);
    stride = static_cast<Index>(threads);
    limit = threads <= last ? last - stride + 1 : 0;
    valid = !empty && thread <= last;
  }

  ACC2CUDA_INLINE void advance() {
    valid = number < limit;
    number += stride;
  }
};

/// Likewise where there are no more numbers than threads. A compiler sees no loop.
template <unsigned Axes, class Index> struct SingleCursor : Cursor<Axes, Index> {
  ACC2CUDA_INLINE SingleCursor(bool empty, Index last) : Cursor<Axes, Index>(empty, last) {}
  ACC2CUDA_INLINE void advance() { this->valid = false; }

  /// Moves each number on to the thread that is `skew` further, and the last ones to the first.
  ACC2CUDA_INLINE SingleCursor &rotate(unsigned skew, bool empty, Index last) {
    const unsigned by = thread_count<Axes & Block>() > skew ? skew : 0;
    const ThreadNumber<Axes> thread = thread_index<Axes>();
    const ThreadNumber<Axes> mine = thread - by + (thread < by ? thread_count<Axes>() : 0);
    this->number = static_cast<Index>(mine);
    this->valid = !empty && mine <= last;
    return *this;
  }
};

/// Likewise when gangs take `chunk` numbers at a time.
template <unsigned Axes, class Index> struct ChunkCursor {
  Index last;
  Wide chunk;
  Cursor<Axes & Gangs, Index> chunks;
  Cursor<Axes & Block, Index> within;
  Index number;
  bool valid;

  ACC2CUDA_INLINE ChunkCursor(bool empty, Index last_number, Wide chunk_size)
      : last(last_number), chunk(chunk_size), chunks(empty, static_cast<Index>(last / chunk)),
        within(enter_chunk()), number(start() + within.number), valid(within.valid) {}

  ACC2CUDA_INLINE Index start() const { return chunks.number * static_cast<Index>(chunk); }

  ACC2CUDA_INLINE Cursor<Axes & Block, Index> enter_chunk() const {
    const Index rest = last - start();
    return {!chunks.valid, rest < chunk ? rest : static_cast<Index>(chunk - 1)};
  }

  /// Only the final chunk is short, so a thread with no part in one has no part in any later one.
  ACC2CUDA_INLINE void advance() {
    within.advance();
    if (!within.valid) {
      chunks.advance();
      within = enter_chunk();
    }
    number = start() + within.number;
    valid = within.valid;
  }
};

} // namespace detail

/// One thread's iterations, for a range-based for. It is its own iterator.
template <class Iterations, class Cursor> class Share {
public:
  ACC2CUDA_INLINE Share(const Iterations &range, const Cursor &cursor)
      : range_(range), cursor_(cursor) {}

  ACC2CUDA_INLINE Share begin() const { return *this; }
  ACC2CUDA_INLINE Share end() const { return *this; }

  ACC2CUDA_INLINE bool operator!=(const Share & /*end*/) const { return cursor_.valid; }
  ACC2CUDA_INLINE void operator++() { cursor_.advance(); }
  ACC2CUDA_INLINE typename Iterations::Element operator*() const { return range_[cursor_.number]; }

private:
  Iterations range_;
  Cursor cursor_;
};

/// Iteration k goes to thread k modulo the number of threads along the axes.
template <unsigned Axes, class Iterations>
ACC2CUDA_INLINE Share<Iterations, detail::Cursor<Axes, typename Iterations::Index>>
spread(const Iterations &range) {
  return {range, {range.empty(), range.last()}};
}

/// The same for a launch that has a thread for each iteration.
template <unsigned Axes, class Iterations>
ACC2CUDA_INLINE Share<Iterations, detail::SingleCursor<Axes, typename Iterations::Index>>
one_each(const Iterations &range) {
  return {range, {range.empty(), range.last()}};
}

/// Along GridX, where the index counts up from a small number. Lane k of a warp gets an index that
/// is k modulo 32, so that its accesses are aligned if an array's rows are.
template <class Iterations>
ACC2CUDA_INLINE Share<Iterations, detail::SingleCursor<GridX, typename Iterations::Index>>
one_each_aligned(const Iterations &range) {
  detail::SingleCursor<GridX, typename Iterations::Index> cursor(range.empty(), range.last());
  return {range, cursor.rotate(static_cast<unsigned>(range[0]) % detail::WarpSize, range.empty(),
                               range.last())};
}

// `spread` for the usual axes, over a range or from `first` up to `bound`.
#define ACC2CUDA_SPREAD_AS(name, Axes)                                                             \
  template <class Iterations>                                                                      \
  ACC2CUDA_INLINE auto name(const Iterations &range) -> decltype(acc2cuda::spread<Axes>(range)) {  \
    return acc2cuda::spread<Axes>(range);                                                          \
  }                                                                                                \
  template <class Value, class Bound>                                                              \
  ACC2CUDA_INLINE auto name(Value first, Bound bound)                                              \
      -> decltype(acc2cuda::spread<Axes>(acc2cuda::below<Value>(first, bound))) {                  \
    return acc2cuda::spread<Axes>(acc2cuda::below<Value>(first, bound));                           \
  }
ACC2CUDA_SPREAD_AS(grid_x, GridX)
ACC2CUDA_SPREAD_AS(grid_y, GridY)
ACC2CUDA_SPREAD_AS(grid_z, GridZ)
ACC2CUDA_SPREAD_AS(gang_loop, Gang)
ACC2CUDA_SPREAD_AS(worker_loop, Worker)
ACC2CUDA_SPREAD_AS(vector_loop, Vector)
#undef ACC2CUDA_SPREAD_AS

/// gang(static:chunk): gangs take chunks in turn, and spread each over their threads. A chunk below
/// one stands for one iteration a thread.
template <unsigned Axes, class Iterations>
ACC2CUDA_INLINE Share<Iterations, detail::ChunkCursor<Axes, typename Iterations::Index>>
spread(const Iterations &range, acc2cuda_int chunk) {
  return {range,
          {range.empty(), range.last(),
           chunk > 0 ? static_cast<detail::Wide>(chunk) : detail::thread_count<Axes & Block>()}};
}

struct Evenly {};

/// gang(static:*): each gang takes one chunk, whose size depends on the number of iterations alone.
template <unsigned Axes, class Iterations>
ACC2CUDA_INLINE Share<Iterations, detail::ChunkCursor<Axes, typename Iterations::Index>>
spread(const Iterations &range, Evenly /*unused*/) {
  const detail::Wide last = range.empty() ? 0 : range.last();
  return {range, {range.empty(), range.last(), last / detail::thread_count<Axes & Gangs>() + 1}};
}

/// Whether `spread` gives this thread the range's last iteration.
template <unsigned Axes, class Iterations> ACC2CUDA_INLINE bool runs_last(const Iterations &range) {
  return !range.empty() &&
         range.last() % detail::thread_count<Axes>() == detail::thread_index<Axes>();
}

/// What a loop leaves in its index.
template <class Iterations>
ACC2CUDA_INLINE typename Iterations::Element value_after(const Iterations &range) {
  return range[static_cast<typename Iterations::Index>(range.count())];
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_SPREAD_H
