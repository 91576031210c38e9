// A number for the build of a type, by which a template tells its arguments apart where it cannot
// name them. The translator computes the same number, in lib/DeviceCode/Cxx/Selectors.cpp.

#ifndef ACC2CUDA_DEVICE_TYPE_CODE_H
#define ACC2CUDA_DEVICE_TYPE_CODE_H

#include "views.h"

namespace acc2cuda {
namespace detail {

template <Wide Inner, Wide Digit> struct Code {
  static constexpr Wide value = Inner * 10 + Digit;
};

template <class Value, class = void> struct LeafCode : Code<0, 0> {};
template <class Value>
struct LeafCode<Value, typename Valid<decltype(sizeof(Value))>::Type>
    : Code<sizeof(Value), __is_class(Value) ? 1 : 2> {};

template <class Value> struct TypeCode;
template <class Value, bool = IsStdVector<Value>::value> struct PlainCode : LeafCode<Value> {};
template <class Value>
struct PlainCode<Value, true> : Code<TypeCode<typename Value::value_type>::value, 3> {};

template <class Value> struct TypeCode : PlainCode<Value> {};
template <class Value> struct TypeCode<const Value> : Code<TypeCode<Value>::value, 4> {};
template <class Value> struct TypeCode<Value *> : Code<TypeCode<Value>::value, 5> {};
template <class Value> struct TypeCode<Value *__restrict__> : TypeCode<Value *> {};
template <class Value> struct TypeCode<Value &> : Code<TypeCode<Value>::value, 6> {};
template <class Value> struct TypeCode<Value &&> : TypeCode<Value &> {};

} // namespace detail

template <class Value> ACC2CUDA_INLINE constexpr detail::Wide type_code() {
  return detail::TypeCode<Value>::value;
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_TYPE_CODE_H
