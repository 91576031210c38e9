// C's pointers to variable-length arrays, which C++ lacks.

#ifndef ACC2CUDA_DEVICE_VLA_H
#define ACC2CUDA_DEVICE_VLA_H

#include "traits.h"

namespace acc2cuda {

template <class Value, int Rank> struct Vla;

namespace detail {

/// Whether `Row` is an array of `Value` with `Depth` dimensions of fixed size.
template <class Row, class Value, int Depth>
struct IsRowOf : Flag<Depth == 0 && (Same<Row, Value>::value || Same<const Row, Value>::value)> {
  ACC2CUDA_INLINE static void measure(acc2cuda_int * /*strides*/) {}
};

template <class Inner, acc2cuda_size Length, class Value, int Depth>
struct IsRowOf<Inner[Length], Value, Depth>
    : Flag<Depth == 0 ? Same<Plain<Inner[Length]>, Plain<Value>>::value
                      : IsRowOf<Inner, Value, Depth - 1>::value> {
  ACC2CUDA_INLINE static void measure(acc2cuda_int *strides) {
    if (Depth <= 0)
      return;
    *strides = sizeof(Inner[Length]) / sizeof(Value);
    IsRowOf<Inner, Value, Depth - 1>::measure(strides + 1);
  }
};

/// What one subscript gives.
template <class Value, int Rank> struct VlaRow : Is<Vla<Value, Rank - 1>> {
  ACC2CUDA_INLINE static Vla<Value, Rank - 1> at(Value *data, const acc2cuda_int *strides) {
    Vla<Value, Rank - 1> row;
    row.data = data;
    for (int dimension = 0; dimension < Rank - 2; ++dimension)
      row.strides[dimension] = strides[dimension + 1];
    return row;
  }
};

template <class Value> struct VlaRow<Value, 2> : Is<Value *> {
  ACC2CUDA_INLINE static Value *at(Value *data, const acc2cuda_int * /*strides*/) { return data; }
};

} // namespace detail

/// A pointer that takes `Rank` subscripts: `double (*)[m][n]` is Vla<double, 3>.
template <class Value, int Rank> struct Vla {
  static_assert(Rank >= 2, "with one subscript, a plain pointer will do");
  using Row = typename detail::VlaRow<Value, Rank>::Type;
  using Untyped = detail::Choose<detail::Same<const Value, Value>::value, const void, void>;

  Value *data;
  /// In elements, outermost first.
  acc2cuda_int strides[Rank - 1];

  Vla() = default;

  /// Takes the strides in bytes.
  template <class... Bytes, detail::When<sizeof...(Bytes) == Rank - 1, int> = 0>
  ACC2CUDA_INLINE Vla(const volatile void *address, Bytes... bytes)
      : data(static_cast<Value *>(const_cast<void *>(address))),
        strides{static_cast<acc2cuda_int>(static_cast<acc2cuda_size>(bytes) / sizeof(Value))...} {}

  template <class Fixed, detail::When<detail::IsRowOf<Fixed, Value, Rank - 1>::value, int> = 0>
  ACC2CUDA_INLINE Vla(Fixed *rows) : data(reinterpret_cast<Value *>(rows)) {
    detail::IsRowOf<Fixed, Value, Rank - 1>::measure(strides);
  }

  template <class Other, detail::When<detail::Same<const Other, Value>::value, int> = 0>
  ACC2CUDA_INLINE Vla(const Vla<Other, Rank> &other) : data(other.data) {
    for (int dimension = 0; dimension < Rank - 1; ++dimension)
      strides[dimension] = other.strides[dimension];
  }

  /// This also serves comparisons and tests for null.
  ACC2CUDA_INLINE operator Untyped *() const { return data; }

  template <class Target> ACC2CUDA_INLINE explicit operator Target *() const {
    return static_cast<Target *>(const_cast<void *>(static_cast<const void *>(data)));
  }

  /// C's `sizeof *pointer`.
  ACC2CUDA_INLINE acc2cuda_size row_bytes() const { return strides[0] * sizeof(Value); }

  ACC2CUDA_INLINE Row operator[](acc2cuda_int index) const {
    return detail::VlaRow<Value, Rank>::at(data + index * strides[0], strides);
  }
  ACC2CUDA_INLINE Row operator*() const { return (*this)[0]; }

  ACC2CUDA_INLINE Vla &operator+=(acc2cuda_int rows) {
    data += rows * strides[0];
    return *this;
  }
  ACC2CUDA_INLINE Vla &operator-=(acc2cuda_int rows) { return *this += -rows; }
  ACC2CUDA_INLINE Vla &operator++() { return *this += 1; }
  ACC2CUDA_INLINE Vla &operator--() { return *this -= 1; }
  ACC2CUDA_INLINE Vla operator++(int) { return ++*this - 1; }
  ACC2CUDA_INLINE Vla operator--(int) { return --*this + 1; }

  ACC2CUDA_INLINE friend Vla operator+(Vla pointer, acc2cuda_int rows) { return pointer += rows; }
  ACC2CUDA_INLINE friend Vla operator+(acc2cuda_int rows, Vla pointer) { return pointer += rows; }
  ACC2CUDA_INLINE friend Vla operator-(Vla pointer, acc2cuda_int rows) { return pointer -= rows; }
  ACC2CUDA_INLINE friend acc2cuda_int operator-(const Vla &one, const Vla &other) {
    return (one.data - other.data) / one.strides[0];
  }
};

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_VLA_H
