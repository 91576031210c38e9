// What the translator writes into the user's own code, so that C and C++ compile for the device.

#ifndef ACC2CUDA_DEVICE_LANGUAGE_H
#define ACC2CUDA_DEVICE_LANGUAGE_H

#include "closure.h"
#include "complex_math.h"
#include "library.h"
#include "views.h"
#include "vla.h"

// A global in a routine, as an lvalue. The name comes in parentheses.
#define ACC2CUDA_FETCH(global, address)                                                            \
  ACC2CUDA_GLOBAL(                                                                                 \
      global, static_cast<::acc2cuda::Unrestricted<::acc2cuda::Unreferenced<decltype(global)>> *>( \
                  address))

// A constexpr function's own copy of a constexpr table.
#define ACC2CUDA_COPY_CONSTANT(copy, table)                                                        \
  constexpr auto copy =                                                                            \
      __builtin_bit_cast(::acc2cuda::Literal<::acc2cuda::Unreferenced<decltype(table)>>, table)

// A routine of a C file that other files call. On the device it has its C name, as CUDA and C++
// files expect. On the host that name belongs to the C function itself.
#ifdef ACC2CUDA_ARCH
#define ACC2CUDA_C_ROUTINE extern "C" __device__
#else
#define ACC2CUDA_C_ROUTINE __device__
#endif

// Lets `std::abs(view(z))` work, in a template that also passes it real numbers. It is asked for
// only by files that include <complex>, since these names could clash with a program's own.
#define ACC2CUDA_COMPLEX_IN_STD                                                                    \
  namespace std {                                                                                  \
  using ::acc2cuda::abs;                                                                           \
  using ::acc2cuda::acos;                                                                          \
  using ::acc2cuda::acosh;                                                                         \
  using ::acc2cuda::arg;                                                                           \
  using ::acc2cuda::asin;                                                                          \
  using ::acc2cuda::asinh;                                                                         \
  using ::acc2cuda::atan;                                                                          \
  using ::acc2cuda::atanh;                                                                         \
  using ::acc2cuda::conj;                                                                          \
  using ::acc2cuda::cos;                                                                           \
  using ::acc2cuda::cosh;                                                                          \
  using ::acc2cuda::exp;                                                                           \
  using ::acc2cuda::imag;                                                                          \
  using ::acc2cuda::log;                                                                           \
  using ::acc2cuda::log10;                                                                         \
  using ::acc2cuda::norm;                                                                          \
  using ::acc2cuda::pow;                                                                           \
  using ::acc2cuda::proj;                                                                          \
  using ::acc2cuda::real;                                                                          \
  using ::acc2cuda::sin;                                                                           \
  using ::acc2cuda::sinh;                                                                          \
  using ::acc2cuda::sqrt;                                                                          \
  using ::acc2cuda::tan;                                                                           \
  using ::acc2cuda::tanh;                                                                          \
  }

// The name of a program's own function, such as `round(float)`, that nvcc has declared already.
#ifdef __CUDACC__
#define ACC2CUDA_OWN(name) name##_own
#else
#define ACC2CUDA_OWN(name) name
#endif

namespace acc2cuda {
namespace detail {

template <class Value>
struct Lowering : Choice<__is_class(Value), Value, typename StandIn<Value>::Type> {};
template <class Value> struct Lowering<const Value> : Is<const typename Lowering<Value>::Type> {};
template <template <class, class> class Iterator, class Value, class Container>
struct Lowering<Iterator<Value *, Container>>
    : Choice<IsStdVector<Container>::value, Value *, Iterator<Value *, Container>> {};
template <class Value> struct Lowering<Value *__restrict__> : Lowering<Value *> {};
template <class Value> struct Lowering<Value *> : Is<typename Lowering<Value>::Type *> {};
template <class Value> struct Lowering<Value &> : Is<typename Lowering<Value>::Type &> {};
template <class Value, acc2cuda_size Length>
struct Lowering<Value[Length]> : Is<typename Lowering<Value>::Type[Length]> {};
template <class Value, acc2cuda_size Length>
struct Lowering<const Value[Length]> : Is<const typename Lowering<Value>::Type[Length]> {};

template <class Value, class = void>
struct Contents : Is<Unreferenced<decltype(*some<Value &>())>> {};
template <class Value>
struct Contents<Value, typename Valid<decltype(some<Value &>().data())>::Type>
    : Is<Unreferenced<decltype(*some<Value &>().data())>> {};

ACC2CUDA_INLINE acc2cuda_size product() { return 1; }
template <class... Rest> ACC2CUDA_INLINE acc2cuda_size product(acc2cuda_size first, Rest... rest) {
  return first * product(rest...);
}

ACC2CUDA_INLINE void set_strides(acc2cuda_int * /*strides*/) {}
template <class... Rest>
ACC2CUDA_INLINE void set_strides(acc2cuda_int *strides, acc2cuda_size first, Rest... rest) {
  *strides = static_cast<acc2cuda_int>(product(first, rest...));
  set_strides(strides + 1, rest...);
}

} // namespace detail

// Types

/// Any type, as one name that can stand before a declarator.
template <class Value> using Named = Value;

/// Carry a number whose type a kernel's parameters cannot name.
template <class Number> unsigned long long to_bits(Number number) {
  return detail::bit_cast<detail::UnsignedOf<sizeof(Number)>>(number);
}
template <class Number> ACC2CUDA_INLINE Number from_bits(unsigned long long bits) {
  return detail::bit_cast<detail::Plain<Number>>(
      static_cast<detail::UnsignedOf<sizeof(Number)>>(bits));
}

/// A type with the stand-ins for the long double or _Complex that it is or leads to.
#ifdef ACC2CUDA_NOT_FOR_NVCC
template <class Value> using Lowered = Value;
#else
template <class Value> using Lowered = typename detail::Lowering<Value>::Type;
#endif
template <class Value> using OnDevice = Lowered<detail::Plain<Value>>;

/// The same in a routine, where the host keeps its own long double.
#ifdef __CUDA_ARCH__
template <class Value> using Portable = Lowered<Value>;
#else
template <class Value>
using Portable =
    detail::Choose<detail::IsFloating<detail::Plain<Value>>::value, Value, Lowered<Value>>;
#endif
#ifdef __x86_64__
using PortableLongDouble = Portable<long double>;
#endif

/// Of a pointer, an array or a container.
template <class Value> using ElementOf = Lowered<typename detail::Contents<Value>::Type>;

/// In sizeof and decltype, a variable that the kernel is not given.
template <class Value> __host__ __device__ Value &declared();

// Numbers

/// An argument of a C function such as `sqrt`. A template may also pass a class to that name.
template <class Target, class Value, class = detail::When<!detail::IsAggregate<Value>::value>>
ACC2CUDA_INLINE constexpr Target converted(Value number) {
  return static_cast<Target>(number);
}
template <class Target, class Value,
          class = detail::When<detail::IsAggregate<detail::Plain<Value>>::value>>
ACC2CUDA_INLINE constexpr Value &&converted(Value &&object) {
  return static_cast<Value &&>(object);
}

/// Turns the result of an operation on views back into a std::complex. Any other number is kept.
template <template <class> class Target, class Value> ACC2CUDA_INLINE Value to(const Value &value) {
  return value;
}
template <template <class> class Target, class Part>
ACC2CUDA_INLINE Target<Part> to(const Complex<Part> &value) {
  return Target<Part>(value.re, value.im);
}

/// A std::complex from any other kind of complex number.
template <class Target, class Value> ACC2CUDA_INLINE Target to(const Value &value) {
  const Complex<typename Target::value_type> parts(value);
  return Target(parts.re, parts.im);
}

namespace lib {

template <class Part> ACC2CUDA_INLINE Complex<Part> make_complex(Part real, Part imaginary) {
  return {real, imaginary};
}

#define ACC2CUDA_ACCESS(name)                                                                      \
  ACC2CUDA_HOST_CALLS_TOO                                                                          \
  template <class Container>                                                                       \
  ACC2CUDA_INLINE auto name(Container &container) -> decltype(view(container).name()) {            \
    return view(container).name();                                                                 \
  }
ACC2CUDA_ACCESS(begin)
ACC2CUDA_ACCESS(end)
ACC2CUDA_ACCESS(data)
ACC2CUDA_ACCESS(size)
#undef ACC2CUDA_ACCESS

} // namespace lib

// C

/// A pointer to a variable-length array, from an address and the lengths after the first.
template <class Value, class... Lengths>
ACC2CUDA_INLINE Vla<Value, sizeof...(Lengths) + 1> vla(const volatile void *address,
                                                       Lengths... lengths) {
  Vla<Value, sizeof...(Lengths) + 1> rows;
  rows.data = static_cast<Value *>(const_cast<void *>(address));
  detail::set_strides(rows.strides, lengths...);
  return rows;
}

/// A bool as the operand of ++ or --, which C++ forbids.
struct Counted {
  bool &flag;

  ACC2CUDA_INLINE bool operator++() const { return flag = true; }
  ACC2CUDA_INLINE bool operator--() const { return flag = !flag; }
  ACC2CUDA_INLINE bool operator--(int) const { return !--*this; }
  ACC2CUDA_INLINE bool operator++(int) const {
    const bool before = flag;
    flag = true;
    return before;
  }
};

/// A compound literal whose address is taken.
template <class Value> struct Literal {
  Value value;

  ACC2CUDA_INLINE Value &get() { return value; }
};

/// Gives a variable its initialiser after its declaration, which a jump may then pass.
template <class Value>
ACC2CUDA_INLINE void initialise(Value &variable,
                                typename detail::Is<Literal<Value>>::Type initial) {
  __builtin_memcpy(detail::address_of(variable), detail::address_of(initial), sizeof(Value));
}

namespace detail {
template <class Value> struct WithoutRestrict : Is<Value> {};
template <class Value> struct WithoutRestrict<Value *__restrict__> : Is<Value *> {};
template <class Value> struct WithoutRestrict<Value *const __restrict__> : Is<Value *const> {};
} // namespace detail

/// nvcc takes the data of a `restrict` pointer for unchanging where it is not, so device code goes
/// without the qualifier.
template <class Value> using Unrestricted = typename detail::WithoutRestrict<Value>::Type;

/// Undoes a `restrict` that must stay, by showing the pointer to code that might do anything.
template <class Target> ACC2CUDA_INLINE void expose(Target *pointer) {
#ifdef ACC2CUDA_ARCH
  asm volatile("" : : "l"(pointer) : "memory");
#else
  static_cast<void>(pointer);
#endif
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_LANGUAGE_H
