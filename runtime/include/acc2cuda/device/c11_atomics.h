// C's `_Atomic` objects and <stdatomic.h>. Only a file that has them includes this, and Clang
// compiles any that uses them.

#ifndef ACC2CUDA_DEVICE_C11_ATOMICS_H
#define ACC2CUDA_DEVICE_C11_ATOMICS_H

#include "proxy.h"

namespace acc2cuda {

template <class Value> struct Atomic : proxy::Operators<Atomic<Value>, Value> {
  using Type = Value;
  using proxy::Operators<Atomic, Value>::operator=;

  /// GCC aligns it to its size where an instruction could move it.
  alignas((sizeof(Value) & (sizeof(Value) - 1)) == 0 && sizeof(Value) <= 16
              ? sizeof(Value)
              : alignof(Value)) Value value;

  Atomic() = default;
  ACC2CUDA_INLINE constexpr Atomic(Value first) : value(first) {}

  ACC2CUDA_INLINE Value load(int order = __ATOMIC_SEQ_CST) {
    detail::Raw<Value> result;
    __atomic_load(&value, &result.get(), order);
    return result.get();
  }

  ACC2CUDA_INLINE void store(Value next, int order = __ATOMIC_SEQ_CST) {
    __atomic_store(&value, &next, order);
  }

  template <class Update, class Other>
  ACC2CUDA_INLINE Value fetch(Update, Other other, int order = __ATOMIC_SEQ_CST) {
    Value before = load(__ATOMIC_RELAXED);
    for (;;) {
      Value next = Update::apply(before, other);
      if (__atomic_compare_exchange(&value, &before, &next, true, order, __ATOMIC_RELAXED))
        return before;
    }
  }

  /// Whether one instruction does an update with such an operand.
  template <class Other>
  using IfWhole = detail::When<detail::IsInteger<Value>::value && detail::IsInteger<Other>::value &&
                                   !detail::Same<Value, bool>::value,
                               Value>;

#define ACC2CUDA_FETCH_WITH(Name, builtin)                                                         \
  template <class Other>                                                                           \
  ACC2CUDA_INLINE IfWhole<Other> fetch(proxy::Name, Other other, int order = __ATOMIC_SEQ_CST) {   \
    return builtin(&value, static_cast<IfWhole<Other>>(other), order);                             \
  }
  ACC2CUDA_FETCH_WITH(Add, __atomic_fetch_add)
  ACC2CUDA_FETCH_WITH(Subtract, __atomic_fetch_sub)
  ACC2CUDA_FETCH_WITH(And, __atomic_fetch_and)
  ACC2CUDA_FETCH_WITH(Or, __atomic_fetch_or)
  ACC2CUDA_FETCH_WITH(Xor, __atomic_fetch_xor)
#undef ACC2CUDA_FETCH_WITH
};

/// What the macros of <stdatomic.h> come to.
namespace c11 {

template <class Object> using ValueOf = typename Object::Type;

template <class Object>
ACC2CUDA_INLINE void atomic_init(volatile Object *object, ValueOf<Object> value) {
  object->self().value = value;
}

template <class Object>
ACC2CUDA_INLINE ValueOf<Object> atomic_load(const volatile Object *object, int order) {
  return object->self().load(order);
}

template <class Object>
ACC2CUDA_INLINE void atomic_store(volatile Object *object, ValueOf<Object> value, int order) {
  object->self().store(value, order);
}

template <class Object>
ACC2CUDA_INLINE ValueOf<Object> atomic_exchange(volatile Object *object, ValueOf<Object> value,
                                                int order) {
  ValueOf<Object> before = value;
  __atomic_exchange(&object->self().value, &value, &before, order);
  return before;
}

#define ACC2CUDA_COMPARE(name, is_weak)                                                            \
  template <class Object>                                                                          \
  ACC2CUDA_INLINE bool name(volatile Object *object, ValueOf<Object> *expected,                    \
                            ValueOf<Object> value, int success, int failure) {                     \
    return __atomic_compare_exchange(&object->self().value, expected, &value, is_weak, success,    \
                                     failure);                                                     \
  }
ACC2CUDA_COMPARE(atomic_compare_exchange_strong, false)
ACC2CUDA_COMPARE(atomic_compare_exchange_weak, true)
#undef ACC2CUDA_COMPARE

#define ACC2CUDA_FETCH_WITH(name, Name)                                                            \
  template <class Object, class Other>                                                             \
  ACC2CUDA_INLINE ValueOf<Object> name(volatile Object *object, Other other, int order) {          \
    return object->self().fetch(proxy::Name(), other, order);                                      \
  }
ACC2CUDA_FETCH_WITH(atomic_fetch_add, Add)
ACC2CUDA_FETCH_WITH(atomic_fetch_sub, Subtract)
ACC2CUDA_FETCH_WITH(atomic_fetch_and, And)
ACC2CUDA_FETCH_WITH(atomic_fetch_or, Or)
ACC2CUDA_FETCH_WITH(atomic_fetch_xor, Xor)
#undef ACC2CUDA_FETCH_WITH

#ifndef __CUDACC__
inline void atomic_thread_fence(int order) { __atomic_thread_fence(order); }
inline void atomic_signal_fence(int order) { __atomic_signal_fence(order); }
inline bool atomic_is_lock_free(acc2cuda_size bytes) { return bytes <= 8; }
#endif

} // namespace c11
} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_C11_ATOMICS_H
