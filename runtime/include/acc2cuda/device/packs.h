// Takes a parameter pack to a kernel, for a region or a lambda that names it, as a closure that has
// captured each element. Only a file that needs it includes this.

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

/// The elements of a pack that a lambda captures.
namespace capture {

template <class Value> struct Copied {
  Value value;
  const char *name;
  const char *table;

  ACC2CUDA_INLINE Value &get() { return value; }
  ACC2CUDA_INLINE const Value &get() const { return value; }
  void visit(const Captures &captures) const { captures.value(name, value, table); }
};

template <class Value, acc2cuda_size Length> struct Copied<Value[Length]> {
  ArrayCopy<Value[Length]> copy;
  const char *name;
  const char *table;

  ACC2CUDA_INLINE auto &get() { return copy.elements; }
  ACC2CUDA_INLINE auto &get() const { return copy.elements; }
  void visit(const Captures &captures) const { captures.value(name, copy.elements, table); }
};

template <class Value, bool IsOnlyRead> struct Referred {
  Value *address;
  const char *name;
  const char *table;

  ACC2CUDA_INLINE Value &get() const { return *address; }
  void visit(const Captures &captures) const { visit(captures, detail::Flag<IsOnlyRead>()); }
  void visit(const Captures &captures, detail::Yes) const { captures.read(name, address, table); }
  void visit(const Captures &captures, detail::No) const {
    captures.reference(name, address, table);
  }
};

template <class Value>
Copied<detail::Plain<Value>> copied(const char *name, Value &&value, const char *table = "") {
  return {static_cast<Value &&>(value), name, table};
}

template <class Value>
Referred<Value, false> referred(const char *name, Value &value, const char *table = "") {
  return {static_cast<Value *>(detail::address_of(value)), name, table};
}

template <class Value>
Referred<Value, !detail::IsAggregate<Value>::value && !detail::IsArray<Value>::value>
read(const char *name, Value &value, const char *table = "") {
  return {static_cast<Value *>(detail::address_of(value)), name, table};
}

} // namespace capture

template <class... Elements> struct Pack {
  template <class Body, class... Values>
  ACC2CUDA_INLINE decltype(auto) apply(Body body, Values &...values) const {
    return body(values...);
  }
  void acc2cuda_captures(const Captures & /*captures*/) const {}
};

template <class First, class... Rest> struct Pack<First, Rest...> {
  First first;
  Pack<Rest...> rest;

  template <class Body, class... Values>
  ACC2CUDA_INLINE decltype(auto) apply(Body body, Values &...values) {
    return rest.apply(body, values..., first.get());
  }
  template <class Body, class... Values>
  ACC2CUDA_INLINE decltype(auto) apply(Body body, Values &...values) const {
    return rest.apply(body, values..., first.get());
  }
  void acc2cuda_captures(const Captures &captures) const {
    first.visit(captures);
    rest.acc2cuda_captures(captures);
  }
};

inline Pack<> pack() { return {}; }
template <class First, class... Rest> Pack<First, Rest...> pack(First first, Rest... rest) {
  return {static_cast<First &&>(first), pack(static_cast<Rest &&>(rest)...)};
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_PACKS_H
