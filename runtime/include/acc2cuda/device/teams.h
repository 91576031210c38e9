// Lets the threads of a gang, or of one worker, wait for each other and exchange values.
//
// A team is named by its axes: Block for a gang, Vector for a worker's lanes. Workers run on their
// own, so a block with several keeps each within a warp. Every thread of a team makes each call.

#ifndef ACC2CUDA_DEVICE_TEAMS_H
#define ACC2CUDA_DEVICE_TEAMS_H

#include "complex.h"
#include "platform.h"

namespace acc2cuda {
namespace detail {

template <unsigned Axes> struct Team {
  static_assert((Axes & Gangs) == 0, "gangs cannot wait for each other");
  static constexpr unsigned axes = Axes == 0 || Axes == Vector ? Axes : unsigned(Block);

  ACC2CUDA_INLINE static unsigned size() { return thread_count<axes>(); }
  ACC2CUDA_INLINE static unsigned index() { return thread_index<axes>(); }

  /// If not, the team is the whole block.
  ACC2CUDA_INLINE static bool fits_warp() { return size() <= WarpSize; }

  /// The team's lanes, if it fits a warp.
  ACC2CUDA_INLINE static unsigned mask() {
    const unsigned first = (thread_index<Block>() - index()) % WarpSize;
    return ~0U >> (WarpSize - size()) << first;
  }
};

/// Where a block's warps exchange values. Each use is a barrier, writes, a barrier, and reads.
struct Scratch {
  alignas(16) unsigned char bytes[WarpSize * 32];
};

template <class Value> ACC2CUDA_INLINE Value *scratch(acc2cuda_size offset = 0) {
  return static_cast<Value *>(address_of(shared_memory<Scratch, Scratch>().bytes[offset]));
}

enum class ResultFor : bool { Leader, Everyone };

/// Gives the result of Op over the team's values, taken in order.
template <class Op, unsigned Axes, ResultFor Who = ResultFor::Everyone, class Value>
ACC2CUDA_FUNCTION void team_reduce(Value &value) {
  static_assert(sizeof(Value) * WarpSize <= sizeof(Scratch), "the value is too large to reduce");
  using Members = Team<Axes>;
  if (Members::size() == 1)
    return;
  if (Members::fits_warp()) {
    warp_reduce<Op>(Members::mask(), value, Members::size());
    return;
  }
  const unsigned thread = Members::index();
  const unsigned warps = Members::size() / WarpSize;
  warp_reduce<Op>(~0U, value, WarpSize);
  block_barrier();
  if (thread % WarpSize == 0)
    scratch<Value>()[thread / WarpSize] = value;
  block_barrier();
  if (Who == ResultFor::Leader && thread >= WarpSize)
    return;
  value = scratch<Value>()[thread & (warps - 1)];
  warp_reduce<Op>(~0U, value, warps);
}

/// Variables laid end to end in the scratch memory, from `Offset` on.
template <acc2cuda_size Offset, class... Values> struct Packed {
  static constexpr acc2cuda_size end = Offset;
  ACC2CUDA_INLINE static void write() {}
  ACC2CUDA_INLINE static void read() {}
};

template <acc2cuda_size Offset, class First, class... Rest> struct Packed<Offset, First, Rest...> {
  static constexpr acc2cuda_size start = round_up(Offset, alignof(First));
  using Next = Packed<start + sizeof(First), Rest...>;
  static constexpr acc2cuda_size end = Next::end;

  ACC2CUDA_INLINE static void write(First &first, Rest &...rest) {
    __builtin_memcpy(scratch<void>(start), address_of(first), sizeof(First));
    Next::write(rest...);
  }
  ACC2CUDA_INLINE static void read(First &first, Rest &...rest) {
    __builtin_memcpy(address_of(first), scratch<void>(start), sizeof(First));
    Next::read(rest...);
  }
};

template <class... Values> ACC2CUDA_INLINE void block_broadcast(Yes /*fits*/, Values &...values) {
  const bool first = thread_index<Block>() == 0;
  if (first)
    Packed<0, Values...>::write(values...);
  block_barrier();
  if (!first)
    Packed<0, Values...>::read(values...);
}

ACC2CUDA_FUNCTION void block_broadcast_bytes(void *data, acc2cuda_size bytes) {
  const bool first = thread_index<Block>() == 0;
  for (acc2cuda_size done = 0; done < bytes; done += sizeof(Scratch)) {
    const acc2cuda_size piece = bytes - done < sizeof(Scratch) ? bytes - done : sizeof(Scratch);
    if (first)
      __builtin_memcpy(scratch<void>(), static_cast<char *>(data) + done, piece);
    block_barrier();
    if (!first)
      __builtin_memcpy(static_cast<char *>(data) + done, scratch<void>(), piece);
    block_barrier();
  }
}

template <class... Values> ACC2CUDA_INLINE void block_broadcast(No /*fits*/, Values &...values) {
  InOrder{(block_broadcast_bytes(address_of(values), sizeof(Values)), 0)...};
}

} // namespace detail

/// Waits for the team. Each thread then sees what the others wrote before.
template <unsigned Axes> ACC2CUDA_INLINE void sync() {
  using Members = detail::Team<Axes>;
  if (Axes == 0)
    return;
  if (Axes == Vector && Members::fits_warp())
    detail::warp_barrier(Members::mask());
  else
    detail::block_barrier();
}

/// Whether this is the first thread along the axes, which may include those of gangs.
template <unsigned Axes> ACC2CUDA_INLINE bool leader() { return detail::thread_index<Axes>() == 0; }

/// Waits for the team, and picks the thread that runs a statement for all.
template <unsigned Axes> ACC2CUDA_INLINE bool single() {
  sync<Axes>();
  return leader<Axes>();
}

/// Waits for the team, and gives every thread the leader's bytes of each variable.
template <unsigned Axes> ACC2CUDA_INLINE void share() { sync<Axes>(); }

template <unsigned Axes, class... Values> ACC2CUDA_INLINE void share(Values &...values) {
  using Members = detail::Team<Axes>;
  using Fits = detail::Flag<detail::Packed<0, Values...>::end <= sizeof(detail::Scratch)>;
  if (Axes == 0)
    return;
  sync<Axes>();
  if (Members::fits_warp())
    detail::InOrder{(detail::warp_broadcast(Members::mask(), values), 0)...};
  else
    detail::block_broadcast(Fits(), values...);
}

namespace detail {

template <class Result> struct Once {
  template <unsigned Axes, class Action, class... Values>
  ACC2CUDA_INLINE static Result run(Action &action, Values &...values) {
    Raw<Result> result = {};
    if (single<Axes>()) {
      const Result computed = action();
      __builtin_memcpy(result.bytes, address_of(computed), sizeof(Result));
    }
    share<Axes>(result, values...);
    return result.get();
  }
};

template <> struct Once<void> {
  template <unsigned Axes, class Action, class... Values>
  ACC2CUDA_INLINE static void run(Action &action, Values &...values) {
    if (single<Axes>())
      action();
    share<Axes>(values...);
  }
};

template <class Value> struct Change {
  Value value;
  bool changed;
};

struct LatestChange {
  template <class Value>
  ACC2CUDA_INLINE static Change<Value> apply(Change<Value> lower, Change<Value> higher) {
    return higher.changed ? higher : lower;
  }
};

/// Merges a scalar whole, an array by elements, and a class by bytes, so that threads may change
/// different members and padding cannot hide a change.
template <unsigned Axes, class Value, class = void> struct Merge {
  // The six bytes that follow an x87 number are padding.
  static constexpr acc2cuda_size bytes =
      Same<Value, long double>::value && __LDBL_MANT_DIG__ == 64 ? 10 : sizeof(Value);
  struct Bits {
    unsigned words[(bytes + 3) / 4];
  };

  ACC2CUDA_INLINE static void run(void *value, const void *before) {
    Change<Bits> mine = {};
    Bits old = {};
    __builtin_memcpy(&mine.value, value, bytes);
    __builtin_memcpy(&old, before, bytes);
    for (acc2cuda_size word = 0; word < sizeof(Bits) / 4; ++word)
      mine.changed = mine.changed || mine.value.words[word] != old.words[word];
    team_reduce<LatestChange, Axes>(mine);
    __builtin_memcpy(value, &mine.value, bytes);
  }
};

template <unsigned Axes, class Value, acc2cuda_size Length> struct Merge<Axes, Value[Length]> {
  ACC2CUDA_INLINE static void run(void *value, const void *before) {
    for (acc2cuda_size offset = 0; offset < sizeof(Value) * Length; offset += sizeof(Value))
      Merge<Axes, Value>::run(static_cast<char *>(value) + offset,
                              static_cast<const char *>(before) + offset);
  }
};

template <unsigned Axes, class Value>
struct Merge<Axes, Value,
             When<IsAggregate<typename StandIn<Value>::Type>::value ||
                  (sizeof(Value) > 16 && __is_class(Value))>>
    : Merge<Axes, unsigned char[sizeof(Value)]> {};

} // namespace detail

/// The leader calls `action`; every thread gets its result, and its values of the variables.
template <unsigned Axes, class Action, class... Values>
ACC2CUDA_INLINE auto once(Action action, Values &...values) -> detail::Plain<decltype(action())> {
  return detail::Once<detail::Plain<decltype(action())>>::template run<Axes>(action, values...);
}

/// A reference of either kind, as a value that `once` can hand to every thread.
template <class Object> struct Reference {
  void *place;

  ACC2CUDA_INLINE Object &&operator*() const {
    return static_cast<Object &&>(*static_cast<detail::Plain<Object> *>(place));
  }
};

template <class Object> ACC2CUDA_INLINE Reference<Object> reference(Object &&object) {
  return {detail::address_of(object)};
}

/// The team's copies of a variable all held `before`. Now they all get the value of the highest
/// thread that changed it, if any did.
template <unsigned Axes, class Value, class Before>
ACC2CUDA_INLINE void merge(Value &value, const Before &before) {
  static_assert(sizeof(Value) == sizeof(Before), "`before` is a copy of the variable");
  detail::Merge<Axes, detail::Plain<Value>>::run(detail::address_of(value),
                                                 detail::address_of(before));
}

namespace detail {
template <class Result> struct FirstWorker {
  template <class Action, class... Values>
  ACC2CUDA_INLINE static Result run(Action &action, Values &...values) {
    Raw<Result> result = {};
    if (leader<Worker>()) {
      const Result computed = action();
      __builtin_memcpy(result.bytes, address_of(computed), sizeof(Result));
    }
    share<Block>(result, values...);
    return result.get();
  }
};

template <> struct FirstWorker<void> {
  template <class Action, class... Values>
  ACC2CUDA_INLINE static void run(Action &action, Values &...values) {
    if (leader<Worker>())
      action();
    share<Block>(values...);
  }
};
} // namespace detail

/// A gang's call of a vector routine: the first worker's lanes make it, and all get its result, and
/// their values of the variables.
template <class Action, class... Values>
ACC2CUDA_INLINE auto first_worker(Action action, Values &...values)
    -> detail::Plain<decltype(action())> {
  sync<Block>();
  return detail::FirstWorker<detail::Plain<decltype(action())>>::run(action, values...);
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_TEAMS_H
