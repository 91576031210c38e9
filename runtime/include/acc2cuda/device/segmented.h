// Segmented reductions: a nest whose iterations, the outputs, each reduce over inner loops.
//
// An output's terms are shared among some lanes of a block, which lie along threadIdx.x or
// threadIdx.y. Where outputs are few they are also split among blocks, along blockIdx.y. The kernel
// is then launched once for each inner loop, and once for what follows the last. Each launch, or
// phase, skips the earlier loops and combines the partial results that they left.

#ifndef ACC2CUDA_DEVICE_SEGMENTED_H
#define ACC2CUDA_DEVICE_SEGMENTED_H

#include "reductions.h"
#include "spread.h"

namespace acc2cuda {

namespace detail {

/// A thread's iterations, where the number of threads is a power of two. They are counted first,
/// which lets a compiler unroll the loop.
template <class Index> struct CountingCursor {
  Index number;
  Index stride;
  Index left;
  bool valid;

  ACC2CUDA_INLINE CountingCursor(bool empty, Index last, unsigned thread, unsigned threads)
      : number(thread), stride(threads), left((last - thread) >> log2_of(threads)),
        valid(!empty && thread <= last) {}

  ACC2CUDA_INLINE void advance() {
    valid = left-- != 0;
    number += stride;
  }
};

/// A number that is reduced, with its operator.
template <class Op, class Value> struct Reduced {
  Value &value;
};

} // namespace detail

template <class Op, class Value> ACC2CUDA_INLINE detail::Reduced<Op, Value> with(Value &value) {
  return {value};
}

/// Lanes is Vector or Worker. The outputs lie along the other, and along Gang.
template <unsigned Lanes> class Segments {
  enum : unsigned { Across = (Vector | Worker) & ~Lanes };

public:
  ACC2CUDA_INLINE explicit Segments(acc2cuda_phase phase) : phase_(phase) {}

  template <class Iterations> struct Outputs {
    Segments &owner;
    Iterations range;
    detail::Wide first;

    ACC2CUDA_INLINE Outputs begin() const { return *this; }
    ACC2CUDA_INLINE Outputs end() const { return *this; }
    ACC2CUDA_INLINE void operator++() { first += detail::thread_count<Gang | Across>(); }

    // Lanes along Worker wait at the block's barriers, so there an idle output repeats the last.
    ACC2CUDA_INLINE bool operator!=(const Outputs & /*end*/) const {
      return first + (Lanes == Vector ? detail::coordinate(Across) : 0) < range.count();
    }
    ACC2CUDA_INLINE typename Iterations::Element operator*() const {
      const detail::Wide number = first + detail::coordinate(Across);
      owner.is_idle_ = Lanes == Worker && number > range.last();
      owner.loop_ = 0;
      owner.variable_ = 0;
      return range[owner.is_idle_ ? range.last() : static_cast<typename Iterations::Index>(number)];
    }
  };

  template <class Iterations> ACC2CUDA_INLINE Outputs<Iterations> outputs(const Iterations &range) {
    // Partial results have room for one turn. If the host has miscounted, one block does it all.
    if (is_phased() && range.count() > detail::thread_count<Gang | Across>()) {
      const bool works = phase_.number == 0 && leader<Gang2>();
      phase_.parts = 1;
      if (!works)
        return {*this, range, range.count()};
    }
    return {*this, range, detail::Wide(detail::coordinate(Gang)) * detail::extent(Across)};
  }

  /// Before the next inner loop: one lane keeps each value so far.
  template <class... Ops, class... Values>
  ACC2CUDA_INLINE void begin(detail::Reduced<Ops, Values>... reduced) const {
    if (!leads())
      detail::InOrder{(reduced.value = identity<Ops, Values>(), 0)...};
  }

  /// This thread's share of that loop.
  template <class Iterations>
  ACC2CUDA_INLINE Share<Iterations, detail::CountingCursor<typename Iterations::Index>>
  terms(const Iterations &range) const {
    return {range,
            {range.empty() || !is_due(), range.last(),
             static_cast<unsigned>(detail::thread_index<Lanes | Gang2>()),
             detail::extent(Lanes) * phase_.parts}};
  }

  /// After it: gives all lanes the results, or else returns false, since this phase is over.
  template <class... Ops, class... Values>
  ACC2CUDA_INLINE bool combine(detail::Reduced<Ops, Values>... reduced) {
    detail::InOrder{(combine_one<Ops>(reduced.value), 0)...};
    sync<Lanes>();
    return loop_++ != phase_.number || !is_phased();
  }

  /// Whether this is the one thread that makes the output's stores, up to the next inner loop.
  ACC2CUDA_INLINE bool leads() const { return leader<Lanes | Gang2>() && is_due(); }

private:
  ACC2CUDA_INLINE bool is_phased() const { return phase_.parts > 1; }
  ACC2CUDA_INLINE bool is_due() const {
    return !is_idle_ && (!is_phased() || loop_ == phase_.number);
  }

  template <class Op, class Value> ACC2CUDA_INLINE void combine_one(Value &value) {
    const unsigned outputs = static_cast<unsigned>(detail::thread_count<Gang | Across>());
    const unsigned row =
        variable_++ * outputs + static_cast<unsigned>(detail::thread_index<Gang | Across>());
    Value *const partials = reinterpret_cast<Value *>(static_cast<detail::Wide *>(phase_.partials) +
                                                      (is_phased() ? row * phase_.parts : 0));
    if (is_phased() && loop_ < phase_.number) {
      ACC2CUDA_UNROLL_8
      for (unsigned part = detail::coordinate(Lanes); part < phase_.parts;
           part += detail::extent(Lanes))
        value = Op::apply(value, partials[part]);
    }
    across_lanes<Op>(value, detail::Flag<Lanes == Vector>());
    if (is_phased() && loop_ == phase_.number && leader<Lanes>())
      partials[detail::coordinate(Gang2)] = value;
  }

  template <class Op, class Value>
  ACC2CUDA_INLINE static void across_lanes(Value &value, detail::Yes /*along Vector*/) {
    detail::team_reduce<Op, Vector>(value);
  }

  template <class Op, class Value>
  ACC2CUDA_INLINE static void across_lanes(Value &value, detail::No /*along Vector*/) {
    Value *const column = detail::shared_memory<Value[ACC2CUDA_TILE_THREADS], Segments>() +
                          detail::coordinate(Vector);
    const unsigned pitch = detail::extent(Vector);
    const unsigned lane = detail::coordinate(Worker);
    column[lane * pitch] = value;
    for (unsigned half = detail::extent(Worker) / 2; half > 0; half /= 2) {
      detail::block_barrier();
      if (lane < half)
        column[lane * pitch] = Op::apply(column[lane * pitch], column[(lane + half) * pitch]);
    }
    detail::block_barrier();
    value = column[0];
    detail::block_barrier();
  }

  acc2cuda_phase phase_;
  /// How many of the output's inner loops, and of their variables, have been passed.
  int loop_ = 0;
  unsigned variable_ = 0;
  bool is_idle_ = false;
};

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_SEGMENTED_H
