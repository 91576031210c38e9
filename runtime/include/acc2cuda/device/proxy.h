// C's operators for a class that stands for an object which is loaded and stored in its own way.

#ifndef ACC2CUDA_DEVICE_PROXY_H
#define ACC2CUDA_DEVICE_PROXY_H

#include "traits.h"

#define ACC2CUDA_FOR_EACH_UPDATE(apply)                                                            \
  apply(Add, +, +=) apply(Subtract, -, -=) apply(Multiply, *, *=) apply(Divide, /, /=)             \
      apply(Remainder, %, %=) apply(And, &, &=) apply(Or, |, |=) apply(Xor, ^, ^=)                 \
          apply(ShiftLeft, <<, <<=) apply(ShiftRight, >>, >>=)

namespace acc2cuda { // NOLINT(modernize-concat-nested-namespaces): this is C++11.
namespace proxy {

#define ACC2CUDA_UPDATE(Name, symbol, compound)                                                    \
  struct Name {                                                                                    \
    template <class Value, class Other> ACC2CUDA_INLINE static Value apply(Value x, Other y) {     \
      return static_cast<Value>(x symbol y);                                                       \
    }                                                                                              \
  };
ACC2CUDA_FOR_EACH_UPDATE(ACC2CUDA_UPDATE)
#undef ACC2CUDA_UPDATE

/// Self has `load()` and `store(value)`. It may have its own `fetch` and `narrowed`.
template <class Self, class Value> struct Operators {
  ACC2CUDA_INLINE operator Value() const volatile { return self().load(); }

  // NOLINTBEGIN(misc-unconventional-assign-operator): in C the result is a value.
  ACC2CUDA_INLINE Value operator=(Value value) {
    self().store(value);
    return Self::narrowed(value);
  }
  ACC2CUDA_INLINE Value operator=(Value value) volatile { return self() = value; }
  // NOLINTEND(misc-unconventional-assign-operator)

#define ACC2CUDA_UPDATE(Name, symbol, compound)                                                    \
  template <class Other> ACC2CUDA_INLINE Value operator compound(Other other) volatile {           \
    return Self::narrowed(Name::apply(self().fetch(Name(), other), other));                        \
  }
  ACC2CUDA_FOR_EACH_UPDATE(ACC2CUDA_UPDATE)
#undef ACC2CUDA_UPDATE

  ACC2CUDA_INLINE Value operator++() volatile { return *this += 1; }
  ACC2CUDA_INLINE Value operator--() volatile { return *this -= 1; }
  ACC2CUDA_INLINE Value operator++(int) volatile { return self().fetch(Add(), 1); }
  ACC2CUDA_INLINE Value operator--(int) volatile { return self().fetch(Subtract(), 1); }

  /// Updates the object, and returns what it held before.
  template <class Update, class Other> ACC2CUDA_INLINE Value fetch(Update, Other other) {
    const Value before = self().load();
    self().store(Update::apply(before, other));
    return before;
  }

  /// What a load would give after this is stored.
  ACC2CUDA_INLINE static Value narrowed(Value value) { return value; }

  ACC2CUDA_INLINE Self &self() const volatile {
    return *static_cast<Self *>(const_cast<Operators *>(this));
  }
};

} // namespace proxy
} // namespace acc2cuda

#undef ACC2CUDA_FOR_EACH_UPDATE

#endif // ACC2CUDA_DEVICE_PROXY_H
