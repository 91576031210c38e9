// Stand-ins for the library types whose own functions device code cannot call.

#ifndef ACC2CUDA_DEVICE_VIEWS_H
#define ACC2CUDA_DEVICE_VIEWS_H

#include "complex.h"

namespace acc2cuda {

/// The elements of a std::vector or std::array.
template <class Value> class Span {
public:
  ACC2CUDA_INLINE Span(Value *data, acc2cuda_size size) : data_(data), size_(size) {}

  ACC2CUDA_INLINE Value *data() const { return data_; }
  ACC2CUDA_INLINE acc2cuda_size size() const { return size_; }
  ACC2CUDA_INLINE bool empty() const { return size_ == 0; }
  ACC2CUDA_INLINE Value *begin() const { return data_; }
  ACC2CUDA_INLINE Value *end() const { return data_ + size_; }
  ACC2CUDA_INLINE const Value *cbegin() const { return begin(); }
  ACC2CUDA_INLINE const Value *cend() const { return end(); }
  ACC2CUDA_INLINE Value &front() const { return data_[0]; }
  ACC2CUDA_INLINE Value &back() const { return data_[size_ - 1]; }
  ACC2CUDA_INLINE Value &operator[](acc2cuda_size index) const { return data_[index]; }

  /// A kernel cannot throw, so an index out of range stops it.
  ACC2CUDA_INLINE Value &at(acc2cuda_size index) const {
    if (index >= size_) {
#ifdef ACC2CUDA_ARCH
      __trap();
#else
      __builtin_trap();
#endif
    }
    return data_[index];
  }

  ACC2CUDA_INLINE void fill(const Value &value) const {
    for (Value &element : *this)
      element = value;
  }

private:
  Value *data_;
  acc2cuda_size size_;
};

/// The elements of a std::array, whose own `rbegin` and `rend` nvcc miscompiles.
template <class Value, class Reversed> class ArraySpan : public Span<Value> {
public:
  using Span<Value>::Span;

  ACC2CUDA_INLINE Reversed rbegin() const { return Reversed(this->end()); }
  ACC2CUDA_INLINE Reversed rend() const { return Reversed(this->begin()); }
};

namespace detail {

/// `To`, const if `From` is.
template <class From, class To> struct KeepConst : Is<To> {};
template <class From, class To> struct KeepConst<const From, To> : Is<const To> {};
template <class From, class To> struct KeepConst<From &, To> : KeepConst<From, To> {};

/// An array of long double has to be stepped through as its stand-in.
template <class Given, class Value>
using ElementOf =
    typename KeepConst<Given, Choose<Same<Value, long double>::value, LongDouble, Value>>::Type;

/// libstdc++'s std::vector, known by an iterator that names it. Its bytes are three pointers: to
/// its first element, past its last, and past its capacity.
template <class Container, class Iterator> struct NamesContainer : No {};
template <template <class, class> class Iterator, class Container, class Value>
struct NamesContainer<Container, Iterator<Value *, Container>> : Yes {};

template <class Value, class = void> struct IsStdVector : No {};
template <template <class, class> class Template, class Value, class Allocator>
struct IsStdVector<
    Template<Value, Allocator>,
    typename Valid<decltype(some<typename Template<Value, Allocator>::iterator>().base()),
                   decltype(some<Template<Value, Allocator>>().capacity())>::Type>
    : Flag<NamesContainer<Template<Value, Allocator>,
                          typename Template<Value, Allocator>::iterator>::value &&
           sizeof(Template<Value, Allocator>) == 3 * sizeof(void *)> {};

template <class Value> struct __attribute__((may_alias)) VectorPointers {
  Value *begin;
  Value *end;
  Value *capacity;
};

template <class Value, class Container>
ACC2CUDA_INLINE VectorPointers<Value> pointers_of(const Container &vector) {
  return *static_cast<const VectorPointers<Value> *>(address_of(vector));
}

/// `Given` is as a forwarding reference deduces it: a reference for an lvalue.
template <class Given, class Value = Plain<Given>, class = void> struct View {
  using Type = Choose<__is_class(Value) || __is_union(Value), Given &&, Given>;
  ACC2CUDA_INLINE static Type of(Given &x) { return static_cast<Given &&>(x); }
};

template <class Given, class Value>
struct View<Given, Value, When<!Same<typename StandIn<Value>::Type, Value>::value>> {
  using Scalar = typename StandIn<Value>::Type;
  using Type =
      Choose<Same<Given, Given &>::value, typename KeepConst<Given, Scalar>::Type &, Scalar>;
  ACC2CUDA_INLINE static Type of(Given &x) { return stand_in(x); }
};

template <class Given, class Value> struct View<Given, Value, When<IsStdVector<Value>::value>> {
  using Element = ElementOf<Given, typename Value::value_type>;
  using Type = Span<Element>;
  ACC2CUDA_INLINE static Type of(Given &x) {
    const VectorPointers<Element> pointers = pointers_of<Element>(x);
    return {pointers.begin, static_cast<acc2cuda_size>(pointers.end - pointers.begin)};
  }
};

/// libstdc++'s std::array, known by its one member.
template <class Given, template <class, acc2cuda_size> class Template, class Value,
          acc2cuda_size Length>
struct View<
    Given, Template<Value, Length>,
    When<Same<decltype(&Template<Value, Length>::_M_elems),
              decltype(Template<Value, Length>::_M_elems) Template<Value, Length>::*>::value>> {
  using Element = ElementOf<Given, Value>;
  using Type = ArraySpan<Element, decltype(some<Given &>().rbegin())>;
  ACC2CUDA_INLINE static Type of(Given &x) {
    return {static_cast<Element *>(address_of(x)), Length};
  }
};

} // namespace detail

/// A Span for a std::vector or std::array, a Complex for a std::complex or _Complex, a LongDouble
/// for a long double, and for anything else the argument itself. An lvalue gives an lvalue.
template <class Given> ACC2CUDA_INLINE typename detail::View<Given>::Type view(Given &&x) {
  return detail::View<Given>::of(x);
}

/// A team shares a view itself, where it would share an object's address: the view is a temporary.
template <class View> struct SharedView {
  View view;
  ACC2CUDA_INLINE View operator*() const { return view; }
};

template <class Value> ACC2CUDA_INLINE SharedView<Span<Value>> reference(Span<Value> &&view) {
  return {view};
}

template <class Value, class Reversed>
ACC2CUDA_INLINE SharedView<ArraySpan<Value, Reversed>>
reference(ArraySpan<Value, Reversed> &&view) {
  return {view};
}

/// A kernel argument: a std::vector whose elements are the device's copies.
template <class Container> struct VectorImage {
  detail::VectorPointers<char> pointers;

  ACC2CUDA_INLINE Container &get() const {
    return *static_cast<Container *>(detail::address_of(pointers));
  }

  template <
      class Other,
      detail::When<detail::Same<detail::Plain<Other>, detail::Plain<Container>>::value, int> = 0>
  operator VectorImage<Other>() const {
    return {pointers};
  }
};

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_VIEWS_H
