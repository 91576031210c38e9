// Signed arithmetic that wraps around, for files that are compiled with -fwrapv.
//
// `wrapping(a) * b` and `wrapping_target(a) += b` have the types and the values that the operators
// have under that flag. A template may hand them operands that are not integers; those pass
// through.

#ifndef ACC2CUDA_DEVICE_WRAPPING_H
#define ACC2CUDA_DEVICE_WRAPPING_H

#include "opaque.h"

namespace acc2cuda {
namespace detail {

template <class Value> using IsIntegral = IsInteger<Plain<Value>>;

/// Where arithmetic whose result is a Result wraps and never overflows.
template <class Result>
using Bits = Choose<sizeof(Result) <= sizeof(Wide), Modular<Result>, __uint128_t>;

template <class Integer> struct Wrapping {
  Integer value;

  ACC2CUDA_INLINE constexpr Promoted<Integer> operator-() const {
    return static_cast<Promoted<Integer>>(0 - static_cast<Bits<Promoted<Integer>>>(value));
  }
};

#define ACC2CUDA_WRAPPING_OPERATOR(op)                                                             \
  template <class Left, class Right, class = When<IsIntegral<Right>::value>,                       \
            class Result = decltype(some<Left>() op some<Right>())>                                \
  ACC2CUDA_INLINE constexpr Result operator op(Wrapping<Left> left, Right right) {                 \
    return static_cast<Result>(static_cast<Bits<Result>>(left.value)                               \
                                   op static_cast<Bits<Result>>(right));                           \
  }                                                                                                \
  template <class Left, class Right, class = When<!IsIntegral<Right>::value>>                      \
  ACC2CUDA_INLINE constexpr auto operator op(Wrapping<Left> left, Right &&right)                   \
      ->decltype(some<Left>() op some<Right>()) {                                                  \
    return left.value op static_cast<Right &&>(right);                                             \
  }
ACC2CUDA_WRAPPING_OPERATOR(+)
ACC2CUDA_WRAPPING_OPERATOR(-)
ACC2CUDA_WRAPPING_OPERATOR(*)
#undef ACC2CUDA_WRAPPING_OPERATOR

template <class Left, class Right>
ACC2CUDA_INLINE constexpr auto operator+(Left left, Wrapping<Right> right)
    -> decltype(right + left) {
  return right + left;
}

template <class Integer> struct WrappingTarget {
  Integer &target;

  using Value = Plain<Integer>;

  template <class Right> ACC2CUDA_INLINE constexpr Integer &operator+=(Right right) const {
    return store(Wrapping<Value>{target} + right);
  }
  template <class Right> ACC2CUDA_INLINE constexpr Integer &operator-=(Right right) const {
    return store(Wrapping<Value>{target} - right);
  }
  template <class Right> ACC2CUDA_INLINE constexpr Integer &operator*=(Right right) const {
    return store(Wrapping<Value>{target} * right);
  }
  ACC2CUDA_INLINE constexpr Integer &operator++() const { return *this += 1; }
  ACC2CUDA_INLINE constexpr Integer &operator--() const { return *this -= 1; }
  ACC2CUDA_INLINE constexpr Value operator++(int) const { return step(target, 1); }
  ACC2CUDA_INLINE constexpr Value operator--(int) const { return step(target, -1); }

  template <class Result> ACC2CUDA_INLINE constexpr Integer &store(Result result) const {
    return static_cast<void>(target = static_cast<Value>(result)), target;
  }
  ACC2CUDA_INLINE constexpr Value step(Value before, int change) const {
    return static_cast<void>(store(Wrapping<Value>{before} + change)), before;
  }
};

/// An enumeration may have operators of its own.
template <class Left, class Right>
struct AreIntegers : Flag<IsIntegral<Left>::value && IsIntegral<Right>::value &&
                          !__is_enum(Plain<Left>) && !__is_enum(Plain<Right>)> {};

/// The left operand of an operation with a Right, which then wraps if both are integers.
template <class Right, class Left>
ACC2CUDA_INLINE constexpr When<AreIntegers<Left, Right>::value, Wrapping<Left>>
wrapping_with(Left left) {
  return {left};
}
template <class Right, class Left>
ACC2CUDA_INLINE constexpr When<!AreIntegers<Left, Right>::value, Left &&>
wrapping_with(Left &&left) {
  return static_cast<Left &&>(left);
}

} // namespace detail

template <class Value, class = detail::When<detail::IsIntegral<Value>::value>>
ACC2CUDA_INLINE constexpr detail::Wrapping<Value> wrapping(Value value) {
  return {value};
}

template <class Value, class = detail::When<!detail::IsIntegral<Value>::value>>
ACC2CUDA_INLINE constexpr Value &&wrapping(Value &&value) {
  return static_cast<Value &&>(value);
}

template <class Value, class = detail::When<detail::IsIntegral<Value>::value>>
ACC2CUDA_INLINE constexpr detail::WrappingTarget<Value> wrapping_target(Value &target) {
  return {target};
}

template <class Value, class = detail::When<!detail::IsIntegral<Value>::value>>
ACC2CUDA_INLINE constexpr Value &&wrapping_target(Value &&target) {
  return static_cast<Value &&>(target);
}

/// The value of `x++` or `x--`, from the one that it leaves.
template <class Value> ACC2CUDA_INLINE constexpr Value before_step(Value after, int step) {
  return static_cast<Value>(detail::Wrapping<Value>{after} - step);
}

/// The result of a library's operation, about which nvcc must not assume that it fits.
ACC2CUDA_INLINE constexpr int wrapped(int &&result) {
  return static_cast<int>(opaque(static_cast<unsigned>(result)));
}
ACC2CUDA_INLINE constexpr long wrapped(long &&result) { return opaque(result); }
ACC2CUDA_INLINE constexpr long long wrapped(long long &&result) {
  return opaque(static_cast<long>(result));
}
template <class Value> ACC2CUDA_INLINE constexpr Value &&wrapped(Value &&other) {
  return static_cast<Value &&>(other);
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_WRAPPING_H
