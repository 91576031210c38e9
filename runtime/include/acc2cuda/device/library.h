// The functions of the C and C++ libraries that device code may call and CUDA does not have.
//
// The translator writes these names in place of the library's. Routines call them on the host too.

#ifndef ACC2CUDA_DEVICE_LIBRARY_H
#define ACC2CUDA_DEVICE_LIBRARY_H

#include "wrapping.h"

// Lets a function for host and device make calls that only the host can. nvcc then drops those
// calls from device code without a word, so the translator checks that the device reaches none.
#ifdef __NVCC__
#define ACC2CUDA_HOST_CALLS_TOO _Pragma("nv_exec_check_disable")
#else
#define ACC2CUDA_HOST_CALLS_TOO
#endif

#if __cplusplus >= 202002L
#define ACC2CUDA_CONSTEXPR20 constexpr
#else
#define ACC2CUDA_CONSTEXPR20
#endif

namespace acc2cuda {
namespace lib {

// <stdlib.h> and <string.h>

#ifdef ACC2CUDA_ARCH
ACC2CUDA_INLINE void builtin_trap() { __trap(); }
ACC2CUDA_INLINE void *calloc(acc2cuda_size count, acc2cuda_size bytes) {
  void *const memory = bytes != 0 && count > ~acc2cuda_size() / bytes
                           ? nullptr
                           : ACC2CUDA_LIBC(malloc)(count * bytes);
  return memory != nullptr ? ACC2CUDA_LIBC(memset)(memory, 0, count * bytes) : nullptr;
}
#else
ACC2CUDA_INLINE void builtin_trap() { __builtin_abort(); }
ACC2CUDA_INLINE void *calloc(acc2cuda_size count, acc2cuda_size bytes) {
  return __builtin_calloc(count, bytes);
}
#endif

ACC2CUDA_FUNCTION acc2cuda_size strlen(const char *text) {
  acc2cuda_size length = 0;
  while (text[length] != 0)
    ++length;
  return length;
}

ACC2CUDA_FUNCTION int strncmp(const char *one, const char *other, acc2cuda_size limit) {
  for (acc2cuda_size at = 0; at < limit; ++at)
    if (one[at] != other[at] || one[at] == 0)
      return static_cast<unsigned char>(one[at]) - static_cast<unsigned char>(other[at]);
  return 0;
}

ACC2CUDA_FUNCTION int strcmp(const char *one, const char *other) {
  return lib::strncmp(one, other, ~acc2cuda_size());
}

ACC2CUDA_FUNCTION int memcmp(const void *one, const void *other, acc2cuda_size bytes) {
  const auto *const left = static_cast<const unsigned char *>(one);
  const auto *const right = static_cast<const unsigned char *>(other);
  for (acc2cuda_size at = 0; at < bytes; ++at)
    if (left[at] != right[at])
      return left[at] - right[at];
  return 0;
}

ACC2CUDA_FUNCTION void *memmove(void *to, const void *from, acc2cuda_size bytes) {
  for (acc2cuda_size done = 0; done < bytes; ++done) {
    const acc2cuda_size at = to < from ? done : bytes - 1 - done;
    static_cast<char *>(to)[at] = static_cast<const char *>(from)[at];
  }
  return to;
}

ACC2CUDA_FUNCTION char *strcpy(char *to, const char *from) {
  return static_cast<char *>(lib::memmove(to, from, lib::strlen(from) + 1));
}

// The compiler's built-in functions, by their own names without the first two underscores.

ACC2CUDA_INLINE void builtin_prefetch(const void * /*address*/, int /*write*/ = 0,
                                      int /*keep*/ = 0) {}

#ifdef ACC2CUDA_ARCH
ACC2CUDA_INLINE int builtin_popcountll(detail::Wide bits) { return __popcll(bits); }
ACC2CUDA_INLINE int builtin_clzll(detail::Wide bits) { return __clzll(bits); }
ACC2CUDA_INLINE int builtin_ffsll(long long bits) { return __ffsll(bits); }
#else
ACC2CUDA_INLINE int builtin_popcountll(detail::Wide bits) { return __builtin_popcountll(bits); }
ACC2CUDA_INLINE int builtin_clzll(detail::Wide bits) { return __builtin_clzll(bits); }
ACC2CUDA_INLINE int builtin_ffsll(long long bits) { return __builtin_ffsll(bits); }
#endif

ACC2CUDA_INLINE int builtin_ctzll(detail::Wide bits) {
  return builtin_ffsll(static_cast<long long>(bits)) - 1;
}

ACC2CUDA_INLINE unsigned short builtin_bswap16(unsigned short bits) {
  return static_cast<unsigned short>(bits << 8 | bits >> 8);
}

ACC2CUDA_INLINE unsigned builtin_bswap32(unsigned bits) {
  return bits << 24 | (bits & 0xff00) << 8 | (bits >> 8 & 0xff00) | bits >> 24;
}

ACC2CUDA_INLINE detail::Wide builtin_bswap64(detail::Wide bits) {
  return detail::Wide(builtin_bswap32(static_cast<unsigned>(bits))) << 32 |
         builtin_bswap32(static_cast<unsigned>(bits >> 32));
}

ACC2CUDA_INLINE int builtin_isinf_sign(double x) {
  return static_cast<int>(x == __builtin_inf()) - static_cast<int>(x == -__builtin_inf());
}

#define ACC2CUDA_COMPARISON(name, test)                                                            \
  template <class One, class Other> ACC2CUDA_INLINE bool builtin_##name(One one, Other other) {    \
    const auto x = 1.0 * one;                                                                      \
    const auto y = 1.0 * other;                                                                    \
    return test;                                                                                   \
  }
ACC2CUDA_COMPARISON(isgreater, x > y)
ACC2CUDA_COMPARISON(isgreaterequal, x >= y)
ACC2CUDA_COMPARISON(isless, x < y)
ACC2CUDA_COMPARISON(islessequal, x <= y)
ACC2CUDA_COMPARISON(islessgreater, x<y || x> y)
ACC2CUDA_COMPARISON(isunordered, !(x <= y) && !(x > y))
#undef ACC2CUDA_COMPARISON

template <class Real>
ACC2CUDA_INLINE int builtin_fpclassify(int is_nan, int is_infinite, int is_normal, int is_subnormal,
                                       int is_zero, Real value) {
  const double size = __builtin_fabs(static_cast<double>(value));
  const double least =
      detail::Same<Real, float>::value ? 1.1754943508222875e-38 : 2.2250738585072014e-308;
  if (builtin_isunordered(size, 0))
    return is_nan;
  if (size == __builtin_inf())
    return is_infinite;
  if (size == 0)
    return is_zero;
  return size < least ? is_subnormal : is_normal;
}

/// With the C library's numbers for the classes.
template <class Real> ACC2CUDA_INLINE int builtin_fpclassify(Real value) {
  return builtin_fpclassify(0, 1, 4, 3, 2, value);
}

template <class Real> ACC2CUDA_INLINE bool builtin_isnormal(Real value) {
  return builtin_fpclassify(0, 0, 1, 0, 0, value) != 0;
}

// <cmath>, <algorithm>, <numeric> and <utility>

template <class One, class Two, class Three>
ACC2CUDA_INLINE auto hypot(One x, Two y, Three z)
    -> detail::Choose<detail::Same<decltype(x + y + z), float>::value, float, double> {
  return __builtin_hypot(__builtin_hypot(x, y), z);
}

struct Less {
  ACC2CUDA_HOST_CALLS_TOO
  template <class One, class Other>
  ACC2CUDA_INLINE bool operator()(const One &one, const Other &other) const {
    return one < other;
  }
};

ACC2CUDA_HOST_CALLS_TOO
template <class Iterator, class Order = Less>
ACC2CUDA_FUNCTION Iterator min_element(Iterator first, Iterator last, Order before = Order()) {
  Iterator best = first;
  for (; first != last; ++first)
    if (before(*first, *best))
      best = first;
  return best;
}

ACC2CUDA_HOST_CALLS_TOO
template <class Iterator, class Order = Less>
ACC2CUDA_FUNCTION Iterator max_element(Iterator first, Iterator last, Order before = Order()) {
  Iterator best = first;
  for (; first != last; ++first)
    if (before(*best, *first))
      best = first;
  return best;
}

ACC2CUDA_HOST_CALLS_TOO
template <class Value, class Order = Less>
ACC2CUDA_INLINE const Value &min(const Value &one, const Value &other, Order before = Order()) {
  return before(other, one) ? other : one;
}

ACC2CUDA_HOST_CALLS_TOO
template <class Value, class Order = Less>
ACC2CUDA_INLINE const Value &max(const Value &one, const Value &other, Order before = Order()) {
  return before(one, other) ? other : one;
}

ACC2CUDA_HOST_CALLS_TOO
template <class Value, acc2cuda_size Count> ACC2CUDA_INLINE Value min(const Value (&list)[Count]) {
  return *lib::min_element(list, list + Count);
}

ACC2CUDA_HOST_CALLS_TOO
template <class Value, acc2cuda_size Count> ACC2CUDA_INLINE Value max(const Value (&list)[Count]) {
  return *lib::max_element(list, list + Count);
}

ACC2CUDA_HOST_CALLS_TOO
template <class Value> ACC2CUDA_INLINE void swap(Value &one, Value &other) {
  Value held(static_cast<Value &&>(one));
  one = static_cast<Value &&>(other);
  other = static_cast<Value &&>(held);
}

template <class Value, acc2cuda_size Count>
ACC2CUDA_INLINE void swap(Value (&one)[Count], Value (&other)[Count]) {
  for (acc2cuda_size at = 0; at < Count; ++at)
    lib::swap(one[at], other[at]);
}

ACC2CUDA_HOST_CALLS_TOO
template <class Iterator> ACC2CUDA_FUNCTION void reverse(Iterator first, Iterator last) {
  for (; first != last; ++first) {
    if (first == --last)
      return;
    lib::swap(*first, *last);
  }
}

ACC2CUDA_HOST_CALLS_TOO
template <class Input, class Output>
ACC2CUDA_FUNCTION Output copy(Input first, Input last, Output to) {
  for (; first != last; ++first, ++to)
    *to = *first;
  return to;
}

ACC2CUDA_HOST_CALLS_TOO
template <class Input, class Count, class Output>
ACC2CUDA_FUNCTION Output copy_n(Input first, Count count, Output to) {
  for (; count > 0; --count, ++first, ++to)
    *to = *first;
  return to;
}

ACC2CUDA_HOST_CALLS_TOO
template <class Output, class Value>
ACC2CUDA_FUNCTION void fill(Output first, Output last, const Value &value) {
  for (; first != last; ++first)
    *first = value;
}

ACC2CUDA_HOST_CALLS_TOO
template <class Output, class Count, class Value>
ACC2CUDA_FUNCTION Output fill_n(Output first, Count count, const Value &value) {
  for (; count > 0; --count, ++first)
    *first = value;
  return first;
}

// Sums of integers wrap around, as -fwrapv may ask.

ACC2CUDA_HOST_CALLS_TOO
template <class Input, class Value>
ACC2CUDA_FUNCTION ACC2CUDA_CONSTEXPR20 Value accumulate(Input first, Input last, Value total) {
  for (; first != last; ++first)
    total = detail::wrapping_with<decltype(*first)>(total) + *first;
  return total;
}

ACC2CUDA_HOST_CALLS_TOO
template <class Input, class Value, class Combine>
ACC2CUDA_FUNCTION ACC2CUDA_CONSTEXPR20 Value accumulate(Input first, Input last, Value total,
                                                        Combine combine) {
  for (; first != last; ++first)
    total = acc2cuda::wrapped(combine(total, *first));
  return total;
}

ACC2CUDA_HOST_CALLS_TOO
template <class Input, class Other, class Value>
ACC2CUDA_FUNCTION ACC2CUDA_CONSTEXPR20 Value inner_product(Input first, Input last, Other other,
                                                           Value total) {
  for (; first != last; ++first, ++other)
    total = detail::wrapping_with<decltype(*first * *other)>(total) +
            detail::wrapping_with<decltype(*other)>(*first) * *other;
  return total;
}

ACC2CUDA_HOST_CALLS_TOO
template <class Input, class Other, class Value, class Combine, class Multiply>
ACC2CUDA_FUNCTION ACC2CUDA_CONSTEXPR20 Value inner_product(Input first, Input last, Other other,
                                                           Value total, Combine combine,
                                                           Multiply multiply) {
  for (; first != last; ++first, ++other)
    total = acc2cuda::wrapped(combine(total, acc2cuda::wrapped(multiply(*first, *other))));
  return total;
}

ACC2CUDA_HOST_CALLS_TOO
template <class Iterator, class Value, class Order = Less>
ACC2CUDA_FUNCTION Iterator lower_bound(Iterator first, Iterator last, const Value &value,
                                       Order before = Order()) {
  while (first != last) {
    const Iterator middle = first + (last - first) / 2;
    if (before(*middle, value))
      first = middle + 1;
    else
      last = middle;
  }
  return first;
}

ACC2CUDA_HOST_CALLS_TOO
template <class Iterator, class Value, class Order = Less>
ACC2CUDA_FUNCTION Iterator upper_bound(Iterator first, Iterator last, const Value &value,
                                       Order before = Order()) {
  while (first != last) {
    const Iterator middle = first + (last - first) / 2;
    if (before(value, *middle))
      last = middle;
    else
      first = middle + 1;
  }
  return first;
}

} // namespace lib
} // namespace acc2cuda

#undef ACC2CUDA_CONSTEXPR20

#endif // ACC2CUDA_DEVICE_LIBRARY_H
