// The atomic construct: one instruction where that is exact, else compare-and-swap, else a lock.

#ifndef ACC2CUDA_DEVICE_ATOMICS_H
#define ACC2CUDA_DEVICE_ATOMICS_H

#include "reductions.h"

namespace acc2cuda {

// The operators, with BitAnd, BitOr and BitXor.
struct Add {};
struct Subtract {};
struct Multiply {};
struct Divide {};
struct ShiftLeft {};
struct ShiftRight {};
struct Assign {};

/// x = value op x.
template <class Op> struct Reversed {};

/// x = Op::apply(x, value), where Op is a reduction's.
template <class Op> struct Reducing {};

template <class Value> struct Update {
  Value before;
  Value after;
};

namespace detail {

#define ACC2CUDA_EVALUATE(Op, symbol)                                                              \
  template <class Left, class Right>                                                               \
  ACC2CUDA_INLINE auto evaluate(Op, Left left, Right right) -> decltype(left symbol right) {       \
    return left symbol right;                                                                      \
  }
ACC2CUDA_EVALUATE(Add, +)
ACC2CUDA_EVALUATE(Subtract, -)
ACC2CUDA_EVALUATE(Multiply, *)
ACC2CUDA_EVALUATE(Divide, /)
ACC2CUDA_EVALUATE(BitAnd, &)
ACC2CUDA_EVALUATE(BitOr, |)
ACC2CUDA_EVALUATE(BitXor, ^)
ACC2CUDA_EVALUATE(ShiftLeft, <<)
ACC2CUDA_EVALUATE(ShiftRight, >>)
#undef ACC2CUDA_EVALUATE

template <class Left, class Right> ACC2CUDA_INLINE Right evaluate(Assign, Left, Right right) {
  return right;
}

template <class Op, class Left, class Right>
ACC2CUDA_INLINE auto evaluate(Reversed<Op>, Left left, Right right)
    -> decltype(evaluate(Op(), right, left)) {
  return evaluate(Op(), right, left);
}

template <class Op, class Value>
ACC2CUDA_INLINE Value evaluate(Reducing<Op>, Value left, Value right) {
  return Op::apply(left, right);
}

/// What `x = x op value` stores.
template <class Op, class Value, class Operand>
ACC2CUDA_INLINE Value updated(const Value &before, const Operand &operand) {
  return (Value)evaluate(Op(), before, operand); // NOLINT: all of C's conversions are wanted.
}

enum : unsigned { LockCount = 1024 };

ACC2CUDA_INLINE unsigned lock_number(const void *address) {
  return static_cast<unsigned>(reinterpret_cast<acc2cuda_size>(address) / 16 % LockCount);
}

#ifdef ACC2CUDA_ARCH

template <class Word> ACC2CUDA_INLINE Word load(const Word *word) {
  return *static_cast<const volatile Word *>(word);
}

template <class Word> ACC2CUDA_INLINE void store(Word *word, Word value) {
  *static_cast<volatile Word *>(word) = value;
}

/// Returns what was there.
template <class Word> ACC2CUDA_INLINE Word compare_and_swap(Word *word, Word expected, Word value) {
  return atomicCAS(word, expected, value);
}

ACC2CUDA_INLINE unsigned char compare_and_swap(unsigned char *byte, unsigned char expected,
                                               unsigned char value) {
  const unsigned offset = reinterpret_cast<acc2cuda_size>(byte) % 4;
  unsigned *const word = reinterpret_cast<unsigned *>(byte - offset);
  for (unsigned seen = load(word);;) {
    const unsigned old = seen;
    const auto found = static_cast<unsigned char>(old >> 8 * offset);
    if (found == expected)
      seen = atomicCAS(word, old, old ^ unsigned(expected ^ value) << 8 * offset);
    if (seen == old)
      return found;
  }
}

template <class = void> __device__ unsigned *lock_for(const void *address) {
#ifndef __CUDACC__
  __device__
#endif
      static unsigned locks[LockCount];
  return &locks[lock_number(address)];
}

template <class Action> ACC2CUDA_INLINE void with_lock(const void *address, Action action) {
  unsigned *const lock = lock_for(address);
  while (atomicCAS(lock, 0U, 1U) != 0)
    __nanosleep(100);
  __threadfence();
  action();
  __threadfence();
  atomicExch(lock, 0U);
}

#else

template <class Word> ACC2CUDA_INLINE Word load(const Word *word) {
  return __atomic_load_n(word, __ATOMIC_RELAXED);
}

template <class Word> ACC2CUDA_INLINE void store(Word *word, Word value) {
  __atomic_store_n(word, value, __ATOMIC_RELAXED);
}

template <class Word> ACC2CUDA_INLINE Word compare_and_swap(Word *word, Word expected, Word value) {
  __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

inline bool *lock_for(const void *address) {
  static bool locks[LockCount];
  return &locks[lock_number(address)];
}

template <class Action> ACC2CUDA_INLINE void with_lock(const void *address, Action action) {
  bool *const lock = lock_for(address);
  while (__atomic_test_and_set(lock, __ATOMIC_ACQUIRE)) {
  }
  action();
  __atomic_clear(lock, __ATOMIC_RELEASE);
}

#endif

/// Atomic access under a lock, for a value of any size.
template <class Value> struct Locked {
  ACC2CUDA_INLINE static Value read(Value &place) {
    Value value;
    with_lock(&place, [&] { value = place; });
    return value;
  }

  ACC2CUDA_INLINE static void write(Value &place, const Value &value) {
    with_lock(&place, [&] { place = value; });
  }

  template <class Op, class Operand>
  ACC2CUDA_INLINE static Update<Value> update(Value &place, const Operand &operand) {
    Update<Value> result;
    with_lock(&place, [&] {
      result.before = place;
      place = result.after = updated<Op>(result.before, operand);
    });
    return result;
  }
};

/// Atomic access to a value that fits a word. A complex float needs a lock if it straddles two.
template <class Value> struct LockFree {
  using Word = UnsignedOf<sizeof(Value)>;

  ACC2CUDA_INLINE static Word *word(Value &place) { return static_cast<Word *>(address_of(place)); }

  ACC2CUDA_INLINE static Value read(Value &place) { return bit_cast<Value>(load(word(place))); }

  ACC2CUDA_INLINE static void write(Value &place, const Value &value) {
    store(word(place), bit_cast<Word>(value));
  }

  template <class Op, class Operand>
  ACC2CUDA_INLINE static Update<Value> update(Value &place, const Operand &operand) {
    for (Word seen = load(word(place));;) {
      const Word old = seen;
      const Value after = updated<Op>(bit_cast<Value>(old), operand);
      if (bit_cast<Word>(after) != old)
        seen = compare_and_swap(word(place), old, bit_cast<Word>(after));
      if (seen == old)
        return {bit_cast<Value>(old), after};
    }
  }
};

/// The two ways to reach a value: the second is for one that straddles words.
template <class Value> struct Access {
  using Aligned = Choose<sizeof(Value) <= 8, LockFree<Value>, Locked<Value>>;
  using Straddling = Choose<(alignof(Value) < sizeof(Value)), Locked<Value>, Aligned>;

  ACC2CUDA_INLINE static bool straddles(Value &place) {
    return !Same<Aligned, Straddling>::value &&
           reinterpret_cast<acc2cuda_size>(&place) % sizeof(Value) != 0;
  }
};

/// `run` does an update with one instruction, and gives the value before, if that is exact.
template <class Op, class Value, class Operand, class = void> struct Native {
  ACC2CUDA_INLINE static bool run(Value &, const Operand &, Value &) { return false; }
};

#ifdef ACC2CUDA_ARCH

template <class Op> struct IsAdditive : Flag<Same<Op, Add>::value || Same<Op, Subtract>::value> {};

template <class Op>
struct IsBitwise
    : Flag<Same<Op, BitAnd>::value || Same<Op, BitOr>::value || Same<Op, BitXor>::value> {};

template <class Op, class Word> ACC2CUDA_INLINE Word fetch_and(Word *word, Word value) {
  return Same<Op, Add>::value        ? atomicAdd(word, value)
         : Same<Op, Subtract>::value ? atomicAdd(word, 0 - value)
         : Same<Op, BitAnd>::value   ? atomicAnd(word, value)
         : Same<Op, BitOr>::value    ? atomicOr(word, value)
                                     : atomicXor(word, value);
}

template <class Op, class Value, class Operand>
struct Native<Reversed<Op>, Value, Operand, When<Same<Op, Add>::value || IsBitwise<Op>::value>>
    : Native<Op, Value, Operand> {};

template <class Op, class Value, class Operand>
struct Native<Op, Value, Operand,
              When<(IsAdditive<Op>::value || IsBitwise<Op>::value) && IsInteger<Value>::value &&
                   IsInteger<Operand>::value && (sizeof(Value) == 4 || sizeof(Value) == 8)>> {
  ACC2CUDA_INLINE static bool run(Value &place, Operand operand, Value &before) {
    using Word = UnsignedOf<sizeof(Value)>;
    before =
        bit_cast<Value>(fetch_and<Op>(LockFree<Value>::word(place), static_cast<Word>(operand)));
    return true;
  }
};

template <class Word>
struct Native<Reducing<Max>, Word, Word,
              When<Same<Word, UnsignedOf<4>>::value || Same<Word, UnsignedOf<8>>::value>> {
  ACC2CUDA_INLINE static bool run(Word &place, Word operand, Word &before) {
    before = atomicMax(&place, operand);
    return true;
  }
};

template <class Op, class Target, class Operand>
struct Native<Op, Target *, Operand, When<IsAdditive<Op>::value && IsInteger<Operand>::value>> {
  ACC2CUDA_INLINE static bool run(Target *&place, Operand operand, Target *&before) {
    before = bit_cast<Target *>(fetch_and<Op>(LockFree<Target *>::word(place),
                                              static_cast<Wide>(operand) * sizeof(Target)));
    return true;
  }
};

template <class Op, class Value, class Operand>
struct Native<
    Op, Value, Operand,
    When<IsAdditive<Op>::value && IsFloating<Value>::value && sizeof(Value) <= 8 &&
         (IsInteger<Operand>::value || (IsFloating<Operand>::value && sizeof(Operand) <= 8))>> {
  ACC2CUDA_INLINE static bool run(Value &place, Operand operand, Value &before) {
    const auto value = static_cast<Value>(operand);
    // A double that is also a float gives the same sum either way. The float instruction flushes
    // subnormal numbers to zero, which cannot matter beside an operand this large.
    if (Same<Value, float>::value && (!(ACC2CUDA_LIBC(fabsf)(value) >= 1e-30F) ||
                                      (Same<Operand, double>::value && value != operand)))
      return false;
    before = atomicAdd(&place, Same<Op, Add>::value ? value : -value);
    return true;
  }
};

template <class Value, class Operand>
struct Native<Assign, Value, Operand,
              When<(sizeof(Value) == 4 || sizeof(Value) == 8) && alignof(Value) == sizeof(Value)>> {
  ACC2CUDA_INLINE static bool run(Value &place, const Operand &operand, Value &before) {
    const auto value = bit_cast<UnsignedOf<sizeof(Value)>>(updated<Assign>(before, operand));
    before = bit_cast<Value>(atomicExch(LockFree<Value>::word(place), value));
    return true;
  }
};

#endif

template <class Op, class Value, class Operand>
ACC2CUDA_INLINE Update<Value> update(void *address, const Operand &operand) {
  using Ways = Access<Value>;
  Value &place = *static_cast<Value *>(address);
  Value before = Value();
  if (Native<Op, Value, Operand>::run(place, operand, before))
    return {before, updated<Op>(before, operand)};
  return Ways::straddles(place) ? Ways::Straddling::template update<Op>(place, operand)
                                : Ways::Aligned::template update<Op>(place, operand);
}

} // namespace detail

template <class Variable> ACC2CUDA_INLINE detail::ScalarOf<Variable> atomic_read(Variable &x) {
  using Access = detail::Access<detail::ScalarOf<Variable>>;
  detail::ScalarOf<Variable> &place = detail::stand_in(x);
  return Access::straddles(place) ? Access::Straddling::read(place) : Access::Aligned::read(place);
}

template <class Variable>
ACC2CUDA_INLINE void atomic_write(Variable &x, detail::ScalarOf<Variable> value) {
  using Access = detail::Access<detail::ScalarOf<Variable>>;
  detail::ScalarOf<Variable> &place = detail::stand_in(x);
  if (Access::straddles(place))
    Access::Straddling::write(place, value);
  else
    Access::Aligned::write(place, value);
}

/// x = x op value, by C's rules for the two types.
template <class Op, class Variable, class Given>
ACC2CUDA_INLINE Update<detail::ScalarOf<Variable>> atomic(Variable &x, Given value) {
  using Value = detail::ScalarOf<Variable>;
  Value &place = detail::stand_in(x);
  const detail::ScalarOf<Given> &operand = detail::stand_in(value);
#ifdef ACC2CUDA_ARCH
  // Global and shared memory each have their own instructions. A thread's own variables have none,
  // and need none. These tests vanish where the compiler knows the answer.
  if (__isGlobal(&place))
    return detail::update<Op, Value>(__cvta_global_to_generic(__cvta_generic_to_global(&place)),
                                     operand);
  if (__isShared(&place))
    return detail::update<Op, Value>(__cvta_shared_to_generic(__cvta_generic_to_shared(&place)),
                                     operand);
  const Value before = place;
  place = detail::updated<Op>(before, operand);
  return {before, place};
#else
  return detail::update<Op, Value>(&place, operand);
#endif
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_ATOMICS_H
