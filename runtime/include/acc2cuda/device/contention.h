// Spares many threads from queueing at the same few addresses, for updates that may be regrouped.

#ifndef ACC2CUDA_DEVICE_CONTENTION_H
#define ACC2CUDA_DEVICE_CONTENTION_H

#include "atomics.h"
#include "spread.h"
#include "storage.h"

namespace acc2cuda {

namespace detail {

/// The atomic operator for a reduction's. The device has instructions for some.
template <class Op> struct AtomicOf : Is<Reducing<Op>> {};
template <> struct AtomicOf<Sum> : Is<Add> {};
template <> struct AtomicOf<BitAnd> : Is<BitAnd> {};
template <> struct AtomicOf<BitOr> : Is<BitOr> {};
template <> struct AtomicOf<BitXor> : Is<BitXor> {};

template <class Op, class Value> ACC2CUDA_INLINE void atomic_reduce(Value &target, Value value) {
  acc2cuda::atomic<typename AtomicOf<Op>::Type>(target, value);
}

/// Where lanes of a warp update the same element, combines their values. Returns whether this lane
/// is left to make an update.
template <class Op, class Value>
ACC2CUDA_INLINE bool aggregate_in_warp(const Value &target, Value &value) {
#if defined(ACC2CUDA_ARCH) && ACC2CUDA_ARCH >= 700
  const unsigned active = __activemask();
  const auto address = reinterpret_cast<acc2cuda_size>(&target);
  const unsigned lane = thread_index<Block>() % WarpSize;
  // Finding all peers takes a while, so first look whether neighbours collide.
  const unsigned next = __shfl_xor_sync(active, static_cast<unsigned>(address), 1);
  if (__popc(__ballot_sync(active, next == static_cast<unsigned>(address))) < 4)
    return true;
  const unsigned peers = __match_any_sync(active, address);
  unsigned rank = __popc(peers & ((1U << lane) - 1));
  unsigned later = peers & (~1U << lane);
  const bool is_first = rank == 0;
  // In each round, lanes of even rank take in the next peer, and those of odd rank drop out.
  while (__any_sync(active, later != 0)) {
    Words<Value> copy(value);
    for (unsigned &word : copy.words)
      word = __shfl_sync(active, word, later != 0 ? __ffs(later) - 1 : lane);
    Value other;
    copy.store(other);
    if (later != 0)
      value = Op::apply(value, other);
    later &= __ballot_sync(active, rank % 2 == 0);
    rank /= 2;
  }
  return is_first;
#else
  static_cast<void>(target);
  static_cast<void>(value);
  return true;
#endif
}

/// Whether shared memory has an instruction for the update, which copes with collisions itself.
template <class Op, class Value>
struct IsNativeInShared : Flag<IsInteger<Value>::value && sizeof(Value) == 4 &&
                               !Same<typename AtomicOf<Op>::Type, Reducing<Op>>::value> {};

template <class Op> struct IsExtremum : Flag<Same<Op, Max>::value || Same<Op, Min>::value> {};
template <class Op> struct IsExtremum<KeepingNaN<Op>> : Yes {};

template <class Op, class Value> ACC2CUDA_INLINE Value neutral() {
  // Only -0 leaves a -0 as it is.
  return Same<Op, Sum>::value && IsFloating<Value>::value ? static_cast<Value>(-0.0)
                                                          : Op::template identity<Value>();
}

/// A total whose bits are kept so that zero stands for no terms at all.
template <class Op, class Value, bool = IsExtremum<Op>::value> struct FromZero {
  using Bits = UnsignedOf<sizeof(Value)>;

  ACC2CUDA_INLINE static Value read(Value total) {
    return bit_cast<Value>(
        static_cast<Bits>(bit_cast<Bits>(total) ^ bit_cast<Bits>(Op::template identity<Value>())));
  }
  ACC2CUDA_INLINE static Value apply(Value total, Value term) {
    return read(Op::apply(read(total), term));
  }
  ACC2CUDA_INLINE static void add(Value &total, Value term) {
    // A sum needs no such help, and can keep its instruction.
    atomic_reduce<Choose<Same<Op, Sum>::value, Sum, FromZero>>(total, term);
  }
};

/// An extremum is kept as an unsigned rank, whose maximum has an instruction. No term is a NaN.
template <class Op, class Value> struct FromZero<Op, Value, true> {
  using Bits = UnsignedOf<sizeof(Value)>;

  ACC2CUDA_INLINE static Value read(Value total) {
    return bit_cast<Value>(in_order(static_cast<Bits>(bit_cast<Bits>(total) ^ worst())));
  }
  ACC2CUDA_INLINE static void add(Value &total, Value term) {
    atomic_reduce<Max>(*static_cast<Bits *>(address_of(total)),
                       static_cast<Bits>(in_order(bit_cast<Bits>(term)) ^ worst()));
  }

private:
  static constexpr Bits Magnitude = static_cast<Bits>(~Bits()) / 2;

  /// Turns a floating-point number into a signed integer that compares as it does, and back.
  ACC2CUDA_INLINE static Bits in_order(Bits bits) {
    return !IsInteger<Value>::value && bits > Magnitude ? static_cast<Bits>(bits ^ Magnitude)
                                                        : bits;
  }
  /// The least such integer for a maximum, and the greatest for a minimum.
  ACC2CUDA_INLINE static Bits worst() {
    const Bits identity = bit_cast<Bits>(Op::template identity<Value>());
    if (IsInteger<Value>::value)
      return identity;
    return identity > Magnitude ? static_cast<Bits>(~Magnitude) : Magnitude;
  }
};

} // namespace detail

/// A block's own copies of an array, in shared memory, which gather its updates. Neighbouring lanes
/// use different copies. The whole block must construct it, and at the end call flush or else give
/// it to reduce_gangs.
template <class Op, class Value> class Privatised {
public:
  ACC2CUDA_INLINE explicit Privatised(acc2cuda_copies copies) : copies_(copies) {
    for (const unsigned at : spread<Block>(below(0U, copies_.length * copies_.count)))
      (&cell(0, 0))[at] = detail::neutral<Op, Value>();
    sync<Block>();
  }

  /// `element = Op::apply(element, term)`. An element that has no copies is updated in place.
  template <class Element, class Term>
  ACC2CUDA_INLINE void update(Element &element, Term term) const {
    Value &target = *static_cast<Value *>(detail::address_of(element));
    auto value = static_cast<Value>(term);
    if (detail::IsExtremum<Op>::value && detail::is_nan(value))
      return;
    const acc2cuda_size offset =
        reinterpret_cast<acc2cuda_size>(&target) - reinterpret_cast<acc2cuda_size>(copies_.first);
    const bool may_queue = detail::IsNativeInShared<Op, Value>::value
                               ? copies_.length == 0
                               : copies_.count < detail::WarpSize / 4;
    if (may_queue && !detail::aggregate_in_warp<Op>(target, value))
      return;
    if (offset < copies_.length * sizeof(Value))
      detail::atomic_reduce<Op>(
          cell(static_cast<unsigned>(offset) / sizeof(Value), detail::thread_index<Block>()),
          value);
    else
      detail::atomic_reduce<Op>(target, value);
  }

  template <class Element, class Term>
  ACC2CUDA_INLINE void subtract(Element &element, Term term) const {
    update(element, -detail::operand(static_cast<Value>(term)));
  }

  ACC2CUDA_INLINE void flush() const {
    for_each_total(
        [&](unsigned element, Value total) { detail::atomic_reduce<Op>(array()[element], total); });
  }

  // For reduce_gangs. A small array may lie across the bus, so the gangs add up their totals in the
  // workspace, and only the last touches the array.

  ACC2CUDA_INLINE void publish(Space &space) const {
    if (Value *const totals = take_totals(space))
      for_each_total([&](unsigned element, Value total) { FromZero::add(totals[element], total); });
    else
      flush();
    sync<Block>();
  }

  ACC2CUDA_INLINE void finish(Space &space) const {
    Value *const totals = take_totals(space);
    for (const unsigned element :
         spread<Block>(below(0U, totals != nullptr ? copies_.length : 0))) {
      if (detail::bit_cast<Bits>(totals[element]) != 0)
        array()[element] = Op::apply(array()[element], FromZero::read(totals[element]));
      totals[element] = Value();
    }
  }

private:
  using FromZero = detail::FromZero<Op, Value>;
  using Bits = typename FromZero::Bits;

  template <class Action> ACC2CUDA_INLINE void for_each_total(Action action) const {
    sync<Block>();
    for (const unsigned element : spread<Block>(below(0U, copies_.length))) {
      Value total = detail::neutral<Op, Value>();
      ACC2CUDA_UNROLL_8
      for (unsigned copy = 0; copy < copies_.count; ++copy)
        total = Op::apply(total, cell(element, element + copy));
      if (detail::bit_cast<Bits>(total) != detail::bit_cast<Bits>(detail::neutral<Op, Value>()))
        action(element, total);
    }
  }

  ACC2CUDA_INLINE Value *take_totals(Space &space) const {
    const acc2cuda_size bytes = detail::round_up(copies_.length * sizeof(Value), 16);
    if (bytes == 0 || bytes > ACC2CUDA_RESULT_BYTES || bytes > space.zero_bytes ||
        detail::thread_count<Gangs>() == 1)
      return nullptr;
    space.zero_bytes -= bytes;
    return reinterpret_cast<Value *>(space.zeros + space.zero_bytes);
  }

  ACC2CUDA_INLINE Value *array() const { return static_cast<Value *>(copies_.first); }
  ACC2CUDA_INLINE Value &cell(unsigned element, unsigned copy) const {
    void *const cells = detail::dynamic_shared_memory() + copies_.offset;
    return static_cast<Value *>(cells)[element * copies_.count + (copy & (copies_.count - 1))];
  }

  acc2cuda_copies copies_;
};

namespace detail {

/// Values that wait in shared memory for a call.
template <class... Values> struct Saved {
  template <class Action, class... Given>
  ACC2CUDA_INLINE void call(Action &action, Given... given) {
    action(given...);
  }
};
template <class First, class... Rest> struct Saved<First, Rest...> : Saved<Rest...> {
  First first;

  ACC2CUDA_INLINE explicit Saved(const First &value, const Rest &...rest)
      : Saved<Rest...>(rest...), first(value) {}

  template <class Action, class... Given>
  ACC2CUDA_INLINE void call(Action &action, Given... given) {
    Saved<Rest...>::call(action, given..., first);
  }
};

} // namespace detail

/// Takes numbers from a counter with one atomic for a whole block. A thread pushes the values that
/// it needs, and `action(number, values...)` runs when the block flushes. The whole block must
/// construct it, and call flush.
template <int Id, class Counter, class Action, class... Values> class Appender {
public:
  ACC2CUDA_INLINE Appender(Counter &counter, Action action) : counter_(counter), action_(action) {
    if (leader<Block>())
      queue().size = queue().has_numbers = 0;
    sync<Block>();
  }

  ACC2CUDA_INLINE void push(const Values &...values) {
    const unsigned place = atomic<Add>(queue().size, 1U).before;
    if (place < Capacity) {
      const Entry entry(values...);
      __builtin_memcpy(queue().entries[place].bytes, &entry, sizeof entry);
      return;
    }
    // A thread's numbers must rise, so a full queue takes its own before any that do not fit.
    if (place == Capacity) {
      queue().first = atomic<Add>(counter_, unsigned(Capacity)).before;
      atomic<BitOr>(queue().has_numbers, 1U);
    }
    while (atomic<BitOr>(queue().has_numbers, 0U).before == 0) {
    }
    action_(atomic<Add>(counter_, 1).before, values...);
  }

  ACC2CUDA_INLINE void flush() {
    sync<Block>();
    const unsigned size = queue().size < Capacity ? queue().size : unsigned(Capacity);
    if (leader<Block>() && size != 0 && queue().has_numbers == 0)
      queue().first = atomic<Add>(counter_, size).before;
    sync<Block>();
    for (unsigned at = detail::thread_index<Block>(); at < size;
         at += detail::thread_count<Block>())
      queue().entries[at].get().call(action_, Sum::apply(queue().first, static_cast<Counter>(at)));
  }

private:
  using Entry = detail::Saved<Values...>;
  enum : unsigned { Capacity = ACC2CUDA_APPENDED_BYTES / sizeof(Entry) };

  struct Queue {
    detail::Raw<Entry> entries[Capacity];
    Counter first;
    unsigned size;
    unsigned has_numbers;
  };

  ACC2CUDA_INLINE static Queue &queue() { return gang_private<Queue, Id>(); }

  Counter &counter_;
  Action action_;
};

template <int Id, class... Values, class Counter, class Action>
static ACC2CUDA_INLINE Appender<Id, Counter, Action, Values...> appender(Counter &counter,
                                                                         Action action) {
  return {counter, action};
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_CONTENTION_H
