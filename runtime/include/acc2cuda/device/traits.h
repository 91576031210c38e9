// CUDA's keywords for a host compiler, and the few type traits that the helpers need.

#ifndef ACC2CUDA_DEVICE_TRAITS_H
#define ACC2CUDA_DEVICE_TRAITS_H

#include "../host.h"

#if !defined(__CUDACC__) && !defined(__global__)
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA chose these names.
#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __shared__ static thread_local
#ifdef __OPTIMIZE__
#define __forceinline__ inline __attribute__((always_inline))
#else
#define __forceinline__ inline
#endif
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
#endif

// CUDA's headers, if they came first, have defined the rest for a host compiler, and not this.
#if !defined(__CUDACC__) && !defined(__launch_bounds__)
#define __launch_bounds__(...) // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
#endif

#ifdef __CUDACC__
#define ACC2CUDA_FUNCTION __host__ __device__ inline
#define ACC2CUDA_INLINE __host__ __device__ __forceinline__
#else
#define ACC2CUDA_FUNCTION inline
#define ACC2CUDA_INLINE __forceinline__
#endif
#define ACC2CUDA_OUT_OF_LINE ACC2CUDA_FUNCTION __attribute__((noinline))

// A function of the C library, without its header. A CUDA compiler has declared them all.
#ifdef __CUDACC__
#define ACC2CUDA_LIBC(name) ::name
#else
#define ACC2CUDA_LIBC(name) __builtin_##name
#endif

// NOLINTBEGIN(readability-redundant-typename): this is C++11, which the runtime includes too.

namespace acc2cuda {
namespace detail {

using Wide = unsigned long long;

template <class Given> struct Is {
  using Type = Given;
};

template <bool Given> struct Flag {
  static constexpr bool value = Given;
};
using Yes = Flag<true>;
using No = Flag<false>;

template <bool Condition, class Then, class Else> struct Choice : Is<Then> {};
template <class Then, class Else> struct Choice<false, Then, Else> : Is<Else> {};
template <bool Condition, class Then, class Else>
using Choose = typename Choice<Condition, Then, Else>::Type;

template <bool Condition, class Result> struct Enable {};
template <class Result> struct Enable<true, Result> : Is<Result> {};
template <bool Condition, class Result = void>
using When = typename Enable<Condition, Result>::Type;

/// `void` if all its arguments are valid types.
template <class...> struct Valid : Is<void> {};

template <class One, class Other> struct Same : No {};
template <class One> struct Same<One, One> : Yes {};

template <class Value> struct Unqualified : Is<Value> {};
template <class Value> struct Unqualified<const Value> : Is<Value> {};
template <class Value> struct Unqualified<volatile Value> : Is<Value> {};
template <class Value> struct Unqualified<const volatile Value> : Is<Value> {};
template <class Value> struct Unqualified<Value *__restrict__> : Is<Value *> {};
template <class Value> struct Unqualified<Value &> : Unqualified<Value> {};
template <class Value> struct Unqualified<Value &&> : Unqualified<Value> {};

/// The type without reference, const or volatile.
template <class Value> using Plain = typename Unqualified<Value>::Type;

/// For unevaluated operands only.
template <class Value> __host__ __device__ Value &&some();

template <class Value> struct IsFloating : No {};
template <> struct IsFloating<float> : Yes {};
template <> struct IsFloating<double> : Yes {};
template <> struct IsFloating<long double> : Yes {};

template <class Value, class = void> struct HasComplement : No {};
template <class Value>
struct HasComplement<Value, typename Valid<decltype(~+some<Value>() % 2)>::Type> : Yes {};

/// True for enumerations too.
template <class Value>
struct IsInteger
    : Flag<__is_enum(Value) ||
           Choose<__is_class(Value) || __is_union(Value), No, HasComplement<Value>>::value> {};

template <class Value, class = void> struct Promotion : Is<__underlying_type(Value)> {};
template <class Value>
struct Promotion<Value, typename Valid<decltype(+some<Value>())>::Type>
    : Is<decltype(+some<Value>())> {};

/// The type in which C would do arithmetic on a value; a scoped enumeration's underlying type.
template <class Value> using Promoted = typename Promotion<Value>::Type;

template <acc2cuda_size Bytes>
using UnsignedOf = Choose<Bytes == 1, unsigned char,
                          Choose<Bytes == 2, unsigned short, Choose<Bytes <= 4, unsigned, Wide>>>;

/// Where arithmetic on a value wraps and never overflows.
template <class Value> using Modular = Choose<sizeof(Value) <= 4, unsigned, Wide>;

template <class Value, bool = __is_enum(Value)> struct Representation : Is<Value> {};
template <class Value> struct Representation<Value, true> : Is<__underlying_type(Value)> {};

template <class Value> struct IntegerLimits {
  using Integer = typename Representation<Value>::Type;
  static constexpr bool is_signed = static_cast<Integer>(-1) < static_cast<Integer>(1);
  static constexpr Integer highest =
      static_cast<Integer>(~0ULL >> (64 - 8 * sizeof(Value) + (is_signed ? 1 : 0)));
  static constexpr Integer lowest = static_cast<Integer>(is_signed ? ~Wide(highest) : 0);
};

/// The type through which device code handles a scalar. Complex numbers and long double have
/// stand-ins with the same bytes, because nvcc miscompiles the originals.
template <class Value, class = void> struct StandIn : Is<Value> {};

/// A class or union, other than a stand-in.
template <class Value> struct IsAggregate : Flag<__is_class(Value) || __is_union(Value)> {};

template <class Value> ACC2CUDA_INLINE void *address_of(Value &value) {
  return const_cast<char *>(&reinterpret_cast<const volatile char &>(value));
}

template <class Value>
ACC2CUDA_INLINE typename StandIn<Plain<Value>>::Type &stand_in(Value &value) {
  return *static_cast<typename StandIn<Plain<Value>>::Type *>(address_of(value));
}

/// Room for a value on which no constructor or destructor runs.
template <class Value> struct Raw {
  alignas(Value) unsigned char bytes[sizeof(Value)];

  ACC2CUDA_INLINE Value &get() { return *static_cast<Value *>(address_of(bytes)); }
};

template <class To, class From> ACC2CUDA_INLINE To bit_cast(const From &from) {
  static_assert(sizeof(To) == sizeof(From), "the sizes must agree");
  To to;
  __builtin_memcpy(address_of(to), address_of(from), sizeof(To));
  return to;
}

ACC2CUDA_INLINE constexpr acc2cuda_size round_up(acc2cuda_size bytes, acc2cuda_size unit) {
  return (bytes + unit - 1) / unit * unit;
}

/// `InOrder{(f(pack), 0)...}` is C++11's fold expression.
struct InOrder {
  template <class... Values> ACC2CUDA_INLINE explicit InOrder(Values...) {}
};

} // namespace detail
/// A type without its reference, const or volatile.
template <class Value> using Bare = detail::Plain<Value>;

template <class Value> ACC2CUDA_INLINE constexpr const Value &as_const(const Value &value) {
  return value;
}

} // namespace acc2cuda

// NOLINTEND(readability-redundant-typename)

#endif // ACC2CUDA_DEVICE_TRAITS_H
