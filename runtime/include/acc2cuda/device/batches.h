// Runs a loop in batches of iterations, each of which starts with all of its loads.
//
// The body is called as `body(index, load(index)...)`, for each index in order.

#ifndef ACC2CUDA_DEVICE_BATCHES_H
#define ACC2CUDA_DEVICE_BATCHES_H

#include "spread.h"

namespace acc2cuda {

namespace detail {

template <unsigned Size, class Index, class Load> struct Batch {
  using Value = decltype(some<Load>()(some<Index>()));

  Load load;
  Value values[Size];

  ACC2CUDA_INLINE explicit Batch(Load function) : load(function), values() {}

  /// Keeps the compiler from moving each load down to its use.
  ACC2CUDA_INLINE void pin() const {
#ifdef ACC2CUDA_ARCH
    ACC2CUDA_UNROLL
    for (unsigned at = 0; at < Size; ++at) {
      if (sizeof(Value) == 8)
        asm volatile("" : : "l"(Wide(bit_cast<UnsignedOf<sizeof(Value)>>(values[at]))));
      else
        asm volatile("" : : "r"(unsigned(bit_cast<UnsignedOf<sizeof(Value)>>(values[at]))));
    }
#endif
  }
};

template <unsigned Size, unsigned Axes, class Iterations, class Body, class... Batches>
ACC2CUDA_INLINE void run_batches(const Iterations &range, Body &body, Batches... batches) {
  Cursor<Axes, typename Iterations::Index> cursor(range.empty(), range.last());
  ACC2CUDA_NO_UNROLL
  while (cursor.valid) {
    // Past the end, a batch loads its last elements again.
    auto number = cursor.number;
    ACC2CUDA_UNROLL
    for (unsigned at = 0; at < Size; ++at) {
      InOrder{(batches.values[at] = batches.load(range[number]), 0)...};
      number += number < cursor.limit ? cursor.stride : 0;
    }
    InOrder{(batches.pin(), 0)...};
    ACC2CUDA_UNROLL
    for (unsigned at = 0; at < Size; ++at) {
      body(range[cursor.number], batches.values[at]...);
      cursor.advance();
      if (!cursor.valid)
        return;
    }
  }
}

enum : unsigned { StagedSteps = 256 };

/// A block's batch of one load's values.
template <class Index, class Load>
ACC2CUDA_INLINE auto staged() -> decltype(some<Load>()(some<Index>())) * {
  struct Values {
    alignas(16) decltype(some<Load>()(some<Index>())) each[StagedSteps];
  };
  return shared_memory<Values, Load>().each;
}

} // namespace detail

/// For a thread's share of a loop along the axes, or with no axes for all of it. The thread has
/// Size iterations' loads under way at once.
template <unsigned Size, unsigned Axes, class Iterations, class Body, class... Loads>
ACC2CUDA_INLINE void for_each_batched(const Iterations &range, Body body, Loads... loads) {
  detail::run_batches<Size, Axes>(
      range, body, detail::Batch<Size, typename Iterations::Element, Loads>(loads)...);
}

/// For a loop that all of a block's threads run alike. They share the loads, through shared memory.
template <class Iterations, class Body, class... Loads>
ACC2CUDA_INLINE void for_each_staged(const Iterations &range, Body body, Loads... loads) {
  using Index = typename Iterations::Index;
  using Element = typename Iterations::Element;
  if (range.count() < detail::StagedSteps / 2) {
    ACC2CUDA_NO_UNROLL
    for (const Element index : spread<0>(range))
      body(index, loads(index)...);
    return;
  }
  for (Index batch = 0; batch <= range.last() / detail::StagedSteps; ++batch) {
    const Index first = batch * detail::StagedSteps;
    const Index rest = range.last() - first;
    const int size =
        static_cast<int>(rest < detail::StagedSteps ? rest + 1 : Index(detail::StagedSteps));
    detail::block_barrier();
    for (const int at : spread<Block>(below(0, size)))
      detail::InOrder{(detail::staged<Element, Loads>()[at] = loads(range[first + at]), 0)...};
    detail::block_barrier();
    ACC2CUDA_UNROLL_8
    for (int at = 0; at < size; ++at)
      body(range[first + at], detail::staged<Element, Loads>()[at]...);
  }
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_BATCHES_H
