// Calls through pointers and of virtual functions. Only a file that makes them includes this.
//
// On a GPU the compiler turns each into a choice among the functions that it may reach, and these
// helpers vanish. The emulator could call anything, so here it refuses what a GPU would.

#ifndef ACC2CUDA_DEVICE_TARGETS_H
#define ACC2CUDA_DEVICE_TARGETS_H

#include "../host/module.h"
#include "platform.h"

namespace acc2cuda {
namespace detail {

/// GCC 8 cannot tell, and so makes no indirect call in a constant expression.
ACC2CUDA_INLINE constexpr bool is_constant() {
#if defined(__clang__) || __GNUC__ >= 9
  return __builtin_is_constant_evaluated();
#else
  return false;
#endif
}

template <class Value, class = void> struct Targets {
  ACC2CUDA_INLINE static void check(const volatile Value &, const char *, const char *) {}
};

#ifndef ACC2CUDA_FOR_GPU
template <class Value> struct Targets<Value, When<__is_polymorphic(Value)>> {
  static void check(const volatile Value &object, const char *member, const char *place) {
    if (on_device())
      acc2cuda_check_target(*static_cast<void **>(address_of(object)), member, place);
  }
};
#endif

template <class Value> struct Targets<Value *> {
  ACC2CUDA_INLINE static void check(Value *object, const char *member, const char *place) {
    Targets<Plain<Value>>::check(*object, member, place);
  }
};

} // namespace detail

/// The pointer through which a call goes.
template <class Function, class = detail::When<detail::Same<const Function, Function>::value>>
ACC2CUDA_INLINE constexpr Function *target(Function *function, const char *place) {
#ifdef ACC2CUDA_FOR_GPU
  return static_cast<void>(place), function;
#else
  return detail::is_constant() || !on_device()
             ? function
             : reinterpret_cast<Function *>(
                   acc2cuda_target_at(reinterpret_cast<const void *>(function), place));
#endif
}

/// The address of a C file's routine, of which the kernels have their own copy.
template <class Function> ACC2CUDA_INLINE constexpr Function *as_on_host(Function *function) {
#ifdef ACC2CUDA_FOR_GPU
  return function;
#else
  return reinterpret_cast<Function *>(
      acc2cuda_routine_of_host(reinterpret_cast<const void *>(function)));
#endif
}

/// The same text of a template may call an object.
template <class Object, class = detail::When<__is_class(detail::Plain<Object>)>>
ACC2CUDA_INLINE constexpr Object &&target(Object &&object, const char * /*place*/) {
  return static_cast<Object &&>(object);
}

/// The object of a virtual call, or the pointer to it.
template <class Object>
ACC2CUDA_INLINE constexpr Object &&dispatching(Object &&object, const char *member,
                                               const char *place) {
  return detail::is_constant()
             ? void()
             : detail::Targets<detail::Plain<Object>>::check(object, member, place),
         static_cast<Object &&>(object);
}

/// The same for a smart pointer.
template <class Pointer>
ACC2CUDA_INLINE constexpr auto dispatching_through(Pointer &&pointer, const char *member,
                                                   const char *place) -> decltype(&*pointer) {
  return &acc2cuda::dispatching(*pointer, member, place);
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_TARGETS_H
