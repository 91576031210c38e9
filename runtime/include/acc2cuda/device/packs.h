// Takes a function's parameter pack to a kernel, as a closure that has captured each element. Only
// a file that needs it includes this.

#ifndef ACC2CUDA_DEVICE_PACKS_H
#define ACC2CUDA_DEVICE_PACKS_H

#include "closure.h"

namespace acc2cuda {
namespace detail {
template <class Value> struct IsArray : No {};
template <class Value, acc2cuda_size Length> struct IsArray<Value[Length]> : Yes {};
} // namespace detail

/// A scalar is firstprivate.
template <class Value, class = void> struct Element {
  Value value;
  const char *name;
  const char *table;

  Element(const char *name, Value &value, const char *table)
      : value(value), name(name), table(table) {}
  ACC2CUDA_INLINE Value &get() { return value; }
  void visit(const Captures &captures) const {
    if (detail::HoldingOf<Value>::value == detail::Holding::Pointer)
      captures.value(name, value, table);
  }
};

/// An object or an array is shared.
template <class Value>
struct Element<Value,
               detail::When<detail::IsAggregate<Value>::value || detail::IsArray<Value>::value>> {
  Value *address;
  const char *name;
  const char *table;

  Element(const char *name, Value &value, const char *table)
      : address(static_cast<Value *>(detail::address_of(value))), name(name), table(table) {}
  ACC2CUDA_INLINE Value &get() { return *address; }
  void visit(const Captures &captures) const { captures.reference(name, address, table); }
};

template <class Value> Element<Value> element(const char *name, Value &value, const char *table) {
  return {name, value, table};
}

template <class... Elements> struct Pack {
  template <class Body, class... Values> ACC2CUDA_INLINE void apply(Body body, Values &...values) {
    body(values...);
  }
  void acc2cuda_captures(const Captures & /*captures*/) const {}
};

template <class First, class... Rest> struct Pack<First, Rest...> {
  First first;
  Pack<Rest...> rest;

  template <class Body, class... Values> ACC2CUDA_INLINE void apply(Body body, Values &...values) {
    rest.apply(body, values..., first.get());
  }
  void acc2cuda_captures(const Captures &captures) const {
    first.visit(captures);
    rest.acc2cuda_captures(captures);
  }
};

inline Pack<> pack() { return {}; }
template <class First, class... Rest> Pack<First, Rest...> pack(First first, Rest... rest) {
  return {first, pack(rest...)};
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_PACKS_H
