// Gives a kernel its copy of a lambda that host code made, with device addresses in it.
//
// The translator has turned the lambda into a class whose acc2cuda_captures names each capture. A
// capture by reference is a pointer there.

#ifndef ACC2CUDA_DEVICE_CLOSURE_H
#define ACC2CUDA_DEVICE_CLOSURE_H

#include "launch.h"

namespace acc2cuda {

class Captures;

namespace detail {

template <class Value> struct WithoutReference : Is<Value> {};
template <class Value> struct WithoutReference<Value &> : Is<Value> {};
template <class Value> struct WithoutReference<Value &&> : Is<Value> {};

template <class Value> Value decayed(Value value);

/// What a captured value holds that a kernel cannot use as it stands.
enum class Holding : unsigned char { Nothing, Pointer, Captures, Pointers, Vector, Span };
template <Holding Kind> struct Holds {
  static constexpr Holding value = Kind;
};

template <class Value> Holds<Holding::Nothing> holding(const Value *, ...);
template <class Target, class = decltype(static_cast<const volatile void *>(some<Target *>()))>
Holds<Holding::Pointer> holding(Target *const *, int);
template <class Value, class = decltype(&Value::acc2cuda_captures)>
Holds<Holding::Captures> holding(const Value *, int);
template <class Value, class = decltype(&Value::acc2cuda_pointers), class = void>
Holds<Holding::Pointers> holding(const Value *, int);
template <class Value, class = decltype(some<Value>().capacity()),
          class = decltype(some<Value>().data()), class = When<sizeof(Value) == 3 * sizeof(void *)>>
Holds<Holding::Vector> holding(const Value *, long);
template <class Value, class = decltype(some<Value>().size_bytes())>
Holds<Holding::Span> holding(const Value *, char);

template <class Value> using HoldingOf = decltype(holding(static_cast<const Value *>(nullptr), 0));

/// Whether all of such a value lies in the object, which may therefore have a copy on the device.
constexpr bool is_plain_object(Holding kind) {
  return kind == Holding::Nothing || kind == Holding::Pointers;
}

/// A closure's bytes, changed for the device. No constructor or destructor runs on them.
template <class Value> struct Image {
  Raw<Value> raw;

  explicit Image(const Value &value) {
    __builtin_memcpy(raw.bytes, address_of(value), sizeof(Value));
  }
};

template <class Parameter> struct Argument<Parameter, Image<Parameter>> {
  const Image<Parameter> &image;

  explicit Argument(const Image<Parameter> &given) : image(given) {}
  void *bytes() const { return address_of(image.raw); }
};

} // namespace detail

template <class Value> using Unreferenced = typename detail::WithoutReference<Value>::Type;
template <class Value> using Decayed = decltype(detail::decayed(detail::some<Value>()));

/// An array captured by value.
template <class Array> struct ArrayCopy {
  Array elements;

  ArrayCopy(const Array &source) : elements() {
    __builtin_memcpy(detail::address_of(elements), source, sizeof elements);
  }
};

/// Changes the captures in a closure's image, and maps for the region the data they lead to.
class Captures {
public:
  explicit Captures(acc2cuda_region *region) : region_(region) {}

  /// A capture by value. A pointer is translated if its data is present.
  template <class Value> void value(const char *name, const Value &member) const {
    translate(name, member, ACC2CUDA_COPYIN, detail::HoldingOf<Value>());
  }

  /// A member or base of a function object. Only pointers are translated.
  template <class Value> void part(const char *name, const Value &member) const {
    constexpr detail::Holding kind = detail::HoldingOf<Value>::value;
    constexpr bool is_container = kind == detail::Holding::Vector || kind == detail::Holding::Span;
    translate(name, member, ACC2CUDA_COPYIN,
              detail::Holds<is_container ? detail::Holding::Nothing : kind>());
  }

  template <class Value, acc2cuda_size Count>
  void part(const char *name, const Value (&members)[Count]) const {
    for (const Value &member : members)
      part(name, member);
  }

  /// A capture by reference of a scalar that the lambda only reads.
  template <class Value> void read(const char *name, Value *const &address) const {
    if (detail::HoldingOf<detail::Plain<Value>>::value == detail::Holding::Pointer) {
      copy(name, address, *address);
    } else if (const void *const present = where_present(name, address)) {
      store(address, present); // The kernel may change it there.
    } else {
      const auto now = current_value(region_, *address);
      store(address, acc2cuda_temporary(region_, &now, sizeof now));
    }
  }

  /// Any other capture by reference.
  template <class Value> void reference(const char *name, Value *const &address) const {
    if (!detail::is_plain_object(detail::HoldingOf<detail::Plain<Value>>::value)) {
      copy(name, address, *address);
      return;
    }
    map(name, address);
    value(name, address);
  }

  template <class Value> void map(const char *name, Value *address) const {
    acc2cuda_map(region_, action<Value>() | ACC2CUDA_IMPLICIT, name, address, nullptr, 1,
                 acc2cuda_span(0, 1, sizeof(Value)));
  }

  /// A pointer in an object that is mapped.
  template <class Target> void attach(const char *name, Target *const &member) const {
    acc2cuda_map_attach(region_, name, &member);
  }

  /// Likewise a vector.
  template <class Value> void attach(const char *name, const Value &member) const {
    acc2cuda_map(region_, ACC2CUDA_COPY | ACC2CUDA_IMPLICIT | ACC2CUDA_VECTOR, name, member.data(),
                 &member, 1, span_of(member));
  }

private:
  /// No copy comes back to a const object, which may lie in read-only memory.
  template <class Value> static int action() {
    return detail::Same<const Value, Value>::value ? ACC2CUDA_COPYIN : ACC2CUDA_COPY;
  }

  const void *where_present(const char *name, const volatile void *host) const {
    const acc2cuda_bounds bounds = acc2cuda_mapped_bounds(region_, host, 1);
    if (!bounds.begin)
      return nullptr;
    const void *const device = acc2cuda_device_address(region_, 0, name, host);
    return device >= bounds.begin && device < bounds.end ? device : nullptr;
  }

  template <class Container> static acc2cuda_dimension span_of(const Container &container) {
    return acc2cuda_span(0, static_cast<acc2cuda_int>(container.size()), sizeof *container.data());
  }

  template <class Value> static void store(const Value &member, const volatile void *address) {
    __builtin_memcpy(detail::address_of(member), &address, sizeof address);
  }

  /// Points `address` at a translated copy of its object.
  template <class Value, class Object>
  void copy(const char *name, Value *const &address, const Object &object) const {
    detail::Image<detail::Plain<Object>> image(const_cast<const detail::Plain<Object> &>(object));
    translate(name, image.raw.get(), action<Value>(), detail::HoldingOf<detail::Plain<Object>>());
    store(address, acc2cuda_temporary(region_, image.raw.bytes, sizeof(Object)));
  }

  template <class Container>
  char *map_elements(const char *name, const Container &container, int how) const {
    if (container.size() == 0)
      return nullptr;
    acc2cuda_map(region_, how | ACC2CUDA_IMPLICIT, name, container.data(), nullptr, 1,
                 span_of(container));
    return static_cast<char *>(acc2cuda_device_address(region_, 0, name, container.data()));
  }

  template <class Value>
  void translate(const char * /*name*/, const Value & /*member*/, int /*how*/,
                 detail::Holds<detail::Holding::Nothing> /*kind*/) const {}

  template <class Value>
  void translate(const char *name, const Value &member, int /*how*/,
                 detail::Holds<detail::Holding::Pointer> /*kind*/) const {
    store(member, acc2cuda_device_address(region_, ACC2CUDA_IF_PRESENT, name, member));
  }

  template <class Value>
  void translate(const char * /*name*/, const Value &member, int /*how*/,
                 detail::Holds<detail::Holding::Captures> /*kind*/) const {
    member.acc2cuda_captures(*this);
  }

  template <class Value>
  void translate(const char * /*name*/, const Value &member, int /*how*/,
                 detail::Holds<detail::Holding::Pointers> /*kind*/) const {
    member.acc2cuda_pointers(*this);
  }

  template <class Value>
  void translate(const char *name, const Value &member, int how,
                 detail::Holds<detail::Holding::Vector> /*kind*/) const {
    char *const begin = map_elements(name, member, how);
    char *const end = begin + member.size() * sizeof *member.data();
    char *const pointers[] = {begin, end, end};
    __builtin_memcpy(detail::address_of(member), pointers, sizeof pointers);
  }

  template <class Value>
  void translate(const char *name, const Value &member, int /*how*/,
                 detail::Holds<detail::Holding::Span> /*kind*/) const {
    const void *const host = member.data();
    char *const device = map_elements(name, member, action<typename Value::element_type>());
    // Libraries differ in whether the pointer or the length comes first.
    auto *const words = static_cast<const void **>(detail::address_of(member));
    const bool is_first = __builtin_memcmp(words, &host, sizeof host) == 0;
    store(words[is_first ? 0 : sizeof(Value) / sizeof host - 1], device);
  }

  acc2cuda_region *region_;
};

/// The argument for a kernel's parameter of a closure's type. An object of any other class goes as
/// the device has it, or else as the host has it, and its listed pointers are translated.
template <class Value>
detail::Image<Value> closure(detail::RegionRef region, const char *name, const Value &host) {
  detail::Image<Value> image(host);
  if (detail::is_plain_object(detail::HoldingOf<Value>::value) && !__is_empty(Value))
    acc2cuda_current_value(region.pointer, image.raw.bytes, detail::address_of(host),
                           sizeof(Value));
  Captures(region.pointer).value(name, image.raw.get());
  return image;
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_CLOSURE_H
