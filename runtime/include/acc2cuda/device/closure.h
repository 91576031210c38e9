// Gives a kernel its copy of a lambda that host code made, with device addresses in it.
//
// The translator has turned the lambda into a class whose acc2cuda_captures names each capture. A
// capture by reference is a pointer there. A table, as acc2cuda_follow takes it, lists the pointers
// in a capture that the lambda uses.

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

/// What a captured value is, where a table of its pointers does not say all.
enum class Holding : unsigned char { Plain, Pointer, Captures, Vector, Span };
template <Holding Kind> struct Holds {
  static constexpr Holding value = Kind;
};

template <class Value> Holds<Holding::Plain> holding(const Value *, ...);
template <class Target, class = decltype(static_cast<const volatile void *>(some<Target *>()))>
Holds<Holding::Pointer> holding(Target *const *, int);
template <class Value, class = decltype(&Value::acc2cuda_captures)>
Holds<Holding::Captures> holding(const Value *, int);
template <class Value, class = When<IsStdVector<Value>::value>>
Holds<Holding::Vector> holding(const Value *, long);
template <class Value, class = decltype(some<Value>().size_bytes()),
          class = typename Value::element_type>
Holds<Holding::Span> holding(const Value *, char);

template <class Value>
using HoldingOf = decltype(holding(static_cast<const Plain<Value> *>(nullptr), 0));

template <class Value, class = void> struct IsMutableLambda : No {};
template <class Value> struct IsMutableLambda<Value, typename Value::acc2cuda_mutable> : Yes {};

/// Where in `text` the first `word`, which a space or a null ends, itself ends, or null. With a `+`
/// after it, it may have a suffix that an underscore begins.
inline const char *after_word(const char *text, const char *word) {
  const auto is_letter = [](char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
  };
  const acc2cuda_size length = __builtin_strcspn(word, " +");
  const bool is_number = *word >= '0' && *word <= '9';
  for (const char *at = text; (at = __builtin_strchr(at, *word)) != nullptr; ++at)
    if (*word == '*' || (!is_letter(at[-1]) && __builtin_strncmp(at, word, length) == 0 &&
                         (!is_letter(at[length]) || (word[length] == '+' && at[length] == '_') ||
                          (is_number && at[length] > '9'))))
      return at + length;
  return nullptr;
}

/// Whether a table is that of an object whose class shows only at run time.
inline bool lists_classes(const char *table) {
  const char *const found = __builtin_strstr(table, " 0 class");
  return found != nullptr && found < table + __builtin_strcspn(table, ";");
}

template <class Named> const char *name_of() { return __builtin_strchr(__PRETTY_FUNCTION__, '='); }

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

/// Whether the name of an object's type has these words in this order. It tells apart the
/// instantiations of a template, which cannot name types that are declared after it.
template <class Value> bool type_has(const Value & /*object*/, const char *words) {
  const char *text = detail::name_of<Value>();
  for (const char *next = words; next && text; next = __builtin_strchr(next + 1, ' '))
    text = detail::after_word(text, next == words ? next : next + 1);
  return text != nullptr;
}

/// What a lambda with no captures converts to.
template <class Closure, class Result, class... Parameters>
ACC2CUDA_FUNCTION Result as_function(Parameters... arguments) {
  return Closure()(static_cast<Parameters &&>(arguments)...);
}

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
  /// One capture may lead into another's data, so all is mapped before any address is taken.
  template <class Value>
  static detail::Image<Value> translate(acc2cuda_region *region, const char *name,
                                        const Value &host, const char *table) {
    Captures(region, true).image_of(name, host, table);
    return Captures(region, false).image_of(name, host, table);
  }

  /// A capture by value.
  template <class Value>
  void value(const char *name, const Value &member, const char *table = "") const {
    visit(name, member, table, detail::HoldingOf<Value>());
  }

  /// A capture by reference of a scalar that the lambda only reads.
  template <class Value>
  void read(const char *name, Value *const &address, const char *table = "") const {
    if (detail::HoldingOf<Value>::value == detail::Holding::Pointer) {
      copy(name, address, table);
    } else if (only_maps_) {
      return;
    } else if (const void *const present = where_present(name, address)) {
      store(address, present); // The kernel may change it there.
    } else {
      const auto now = current_value(region_, *address);
      store(address, acc2cuda_temporary(region_, &now, sizeof now));
    }
  }

  /// Any other capture by reference, and `this`.
  template <class Value>
  void reference(const char *name, Value *const &address, const char *table = "") const {
    if (detail::HoldingOf<Value>::value != detail::Holding::Plain) {
      copy(name, address, table);
      return;
    }
    if (only_maps_ && !detail::lists_classes(table))
      acc2cuda_map(region_, action<Value>() | ACC2CUDA_IMPLICIT, name, address, nullptr, 1,
                   acc2cuda_span(0, 1, sizeof(Value)));
    acc2cuda_follow(region_, following(), name, address, table);
    if (!only_maps_)
      store(address, acc2cuda_device_address(region_, ACC2CUDA_IF_PRESENT, name, address));
  }

  /// A pointer, captured by value, that only bounds what starts from other captures.
  template <class Value, class... Starts>
  void bound(const char *name, const Value &member, const Starts &...starts) const {
    if (!only_maps_)
      store(member, bound_among(name, member, starts...));
  }

  /// The same by reference.
  template <class Value, class... Starts>
  void read_bound(const char *name, Value *const &address, const Starts &...starts) const {
    if (only_maps_)
      return;
    void *const device = bound_among(name, *address, starts...);
    store(address, acc2cuda_temporary(region_, &device, sizeof device));
  }

  /// A member of the image, as the host's closure has it.
  template <class Value> const Value &on_host(const Value &member) const {
    return *reinterpret_cast<const Value *>(
        host_ + (static_cast<const char *>(detail::address_of(member)) - image_));
  }

  /// No copy comes back to a const object, which may lie in read-only memory.
  template <class Value> static int action() {
    return detail::Same<const Value, Value>::value ? ACC2CUDA_COPYIN : ACC2CUDA_COPY;
  }

private:
  Captures(acc2cuda_region *region, bool only_maps) : region_(region), only_maps_(only_maps) {}

  int following() const { return ACC2CUDA_COPY | (only_maps_ ? ACC2CUDA_IF_PRESENT : 0); }

  template <class Value>
  detail::Image<Value> image_of(const char *name, const Value &host, const char *table) const {
    detail::Image<Value> image(host);
    Captures inner = *this;
    inner.host_ = static_cast<const char *>(detail::address_of(host));
    inner.image_ = static_cast<const char *>(detail::address_of(image.raw));
    inner.value(name, image.raw.get(), table);
    return image;
  }

  /// Points `address` at a translated copy of its object.
  template <class Value>
  void copy(const char *name, Value *const &address, const char *table) const {
    const auto image = image_of(name, const_cast<const detail::Plain<Value> &>(*address), table);
    if (only_maps_)
      return;
    store(address, detail::IsMutableLambda<detail::Plain<Value>>::value
                       ? acc2cuda_map_with_pointers(region_, action<Value>(), name, address,
                                                    image.raw.bytes, sizeof(Value))
                       : acc2cuda_temporary(region_, image.raw.bytes, sizeof(Value)));
  }

  void *bound_among(const char *name, const volatile void *limit) const {
    return acc2cuda_device_address(region_, ACC2CUDA_IF_PRESENT, name, limit);
  }

  /// It goes by the nearest start below it, if there is one.
  template <class... Starts>
  void *bound_among(const char *name, const volatile void *limit, const volatile void *start,
                    const Starts &...others) const {
    const volatile void *const all[] = {start, others...};
    for (const volatile void *each : all)
      if (each < limit && (start >= limit || each > start))
        start = each;
    return acc2cuda_device_bound(region_, ACC2CUDA_IF_PRESENT, name, limit, 1, "", start);
  }

  const void *where_present(const char *name, const volatile void *host) const {
    const acc2cuda_bounds bounds = acc2cuda_mapped_bounds(region_, host, 1);
    if (!bounds.begin)
      return nullptr;
    const void *const device = acc2cuda_device_address(region_, ACC2CUDA_IF_PRESENT, name, host);
    return device >= bounds.begin && device < bounds.end ? device : nullptr;
  }

  template <class Value> static void store(const Value &member, const volatile void *address) {
    __builtin_memcpy(detail::address_of(member), &address, sizeof address);
  }

  template <class Value, detail::Holding Kind>
  void visit(const char *name, const Value &member, const char *table,
             detail::Holds<Kind> /*kind*/) const {
    if (!only_maps_ || Kind != detail::Holding::Pointer)
      acc2cuda_follow_in_copy(region_, following(), name, detail::address_of(member), table);
  }

  template <class Value>
  void visit(const char * /*name*/, const Value &member, const char * /*table*/,
             detail::Holds<detail::Holding::Captures> /*kind*/) const {
    member.acc2cuda_captures(*this);
  }

  template <class Value>
  void visit(const char *name, const Value &member, const char *table,
             detail::Holds<detail::Holding::Span> /*kind*/) const {
    if (only_maps_)
      acc2cuda_map(
          region_, action<typename Value::element_type>() | ACC2CUDA_IMPLICIT, name, member.data(),
          nullptr, 1,
          acc2cuda_span(0, static_cast<acc2cuda_int>(member.size()), sizeof *member.data()));
    acc2cuda_follow_in_copy(region_, following(), name, detail::address_of(member), table);
  }

  acc2cuda_region *region_;
  bool only_maps_;
  /// The closure at hand, and its image.
  const char *host_ = nullptr;
  const char *image_ = nullptr;
};

/// The argument for a firstprivate object that holds pointers.
template <class Value>
detail::Image<Value> translated(detail::RegionRef region, const char *name, const Value &host,
                                const char *table) {
  return Captures::translate(region.pointer, name, host, table);
}

/// The argument for a kernel's parameter of a closure's type. An object of any other class goes as
/// the device has it, or else as the host has it.
template <class Value>
detail::Image<Value> closure(detail::RegionRef region, const char *name, const Value &host,
                             const char *table = "") {
  detail::Image<Value> now(host);
  if (__is_empty(Value) || (detail::HoldingOf<Value>::value == detail::Holding::Captures))
    return translated(region, name, host, table);
  // Where it is present, the pointers in the device's copy must be right first.
  acc2cuda_follow(region.pointer, ACC2CUDA_COPY | ACC2CUDA_IF_PRESENT, name,
                  detail::address_of(host), table);
  acc2cuda_current_value(region.pointer, now.raw.bytes, detail::address_of(host), sizeof(Value));
  return translated(region, name, now.raw.get(), table);
}

/// The device address of a copy of an argument that is too large to go by value.
template <class Value>
void *in_memory(detail::RegionRef region, const detail::Image<Value> &image) {
  return acc2cuda_temporary(region.pointer, image.raw.bytes, sizeof(Value));
}

/// The device address of a function object that kernels change.
template <class Value>
void *shared_closure(detail::RegionRef region, const char *name, Value &host,
                     const char *table = "") {
  const auto image = translated(region, name, host, table);
  if (detail::HoldingOf<Value>::value == detail::Holding::Captures &&
      !detail::IsMutableLambda<detail::Plain<Value>>::value)
    return acc2cuda_temporary(region.pointer, image.raw.bytes, sizeof(Value));
  return acc2cuda_map_with_pointers(region.pointer, Captures::action<Value>(), name,
                                    detail::address_of(host), image.raw.bytes, sizeof(Value));
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_CLOSURE_H
