// Host code's side of a kernel: finds its arguments' device addresses, packs them, and launches it.

#ifndef ACC2CUDA_DEVICE_LAUNCH_H
#define ACC2CUDA_DEVICE_LAUNCH_H

#include "views.h"

// nvcc defines this function to register the file's kernels, which it unregisters at exit. With
// this priority they are there for the constructors and destructors of every file's globals.
#ifdef __NVCC__
#pragma nv_diag_suppress 114
static void __sti____cudaRegisterAll() __attribute__((constructor(101)));
#endif

namespace acc2cuda {
namespace detail {

/// Takes a region or a pointer to one.
struct RegionRef {
  acc2cuda_region *pointer;

  RegionRef(acc2cuda_region &region) : pointer(&region) {}
  RegionRef(acc2cuda_region *region) : pointer(region) {}
};

template <class Value> struct IsUntyped : No {};
template <class Target> struct IsUntyped<Target *> : Same<Plain<Target>, void> {};

/// The bytes of one kernel argument: the given value, converted to the parameter's type.
template <class Parameter, class Given, class = void> struct Argument {
  Parameter value;

  explicit Argument(const Given &given) : value(static_cast<Parameter>(given)) {}
  void *bytes() const { return address_of(value); }
};

/// An object of a class goes as it is, with no copy constructor or destructor.
template <class Parameter>
struct Argument<Parameter, Parameter, When<__is_class(Parameter) || __is_union(Parameter)>> {
  const volatile Parameter &value;

  explicit Argument(const volatile Parameter &given) : value(given) {}
  void *bytes() const { return address_of(value); }
};

template <class Target, class Given> struct Argument<Target *, Given> {
  Target *value;

  explicit Argument(Choose<IsUntyped<Given>::value, const volatile void *, Target *> given)
      : value((Target *)given) {} // NOLINT: drops qualifiers, and may make a function pointer.
  void *bytes() const { return address_of(value); }
};

/// A std::vector's iterator holds nothing but the address.
template <template <class, class> class Iterator, class Value, class Container, class Target>
struct Argument<Iterator<Value *, Container>, Target *, When<IsStdVector<Container>::value>>
    : Argument<Value *, Target *> {
  using Argument<Value *, Target *>::Argument;
};

/// A reference is given, and goes, as an address.
template <class Target, class Given> struct Argument<Target &, Given> {
  const volatile void *value;

  explicit Argument(const volatile void *given) : value(given) {}
  void *bytes() const { return address_of(value); }
};

template <class Parameter> struct ArgumentType : Is<Parameter> {};
template <class Target> struct ArgumentType<Target &> : Is<Target *> {};

template <unsigned... Numbers> struct Sequence {};
template <unsigned Count, unsigned... Numbers>
struct CountUp : CountUp<Count - 1, Count - 1, Numbers...> {};
template <unsigned... Numbers> struct CountUp<0, Numbers...> : Is<Sequence<Numbers...>> {};

#ifndef ACC2CUDA_FOR_GPU

/// Whether the C++ ABI passes a parameter's own bytes. Otherwise it passes the address of a copy
/// that the caller makes and destroys.
template <class Value> struct PassesBytes {
  static constexpr bool copies = __is_trivially_constructible(Value, const Value &);
  static constexpr bool moves = __is_trivially_constructible(Value, Value &&);
  static constexpr bool value = (copies || moves) &&
                                (copies || !__is_constructible(Value, const Value &)) &&
                                (moves || !__is_constructible(Value, Value &&));
};

/// One emulated thread's own copy of an argument. As on a GPU, it is made from the bytes alone,
/// which for a class with constructors means handing over the address as the ABI would.
template <class Parameter> struct ThreadCopy {
  using Value = typename ArgumentType<Parameter>::Type;
  using Passed = Choose<PassesBytes<Value>::value, Parameter, Value &>;
  Raw<Value> raw;

  ACC2CUDA_INLINE explicit ThreadCopy(const void *bytes) {
    __builtin_memcpy(raw.bytes, bytes, sizeof raw.bytes);
  }
  ACC2CUDA_INLINE Passed &&get() {
    return static_cast<Passed &&>(referent(Same<Value, Parameter>()));
  }

private:
  ACC2CUDA_INLINE Parameter &referent(Yes /*by value*/) { return raw.get(); }
  ACC2CUDA_INLINE Parameter &referent(No /*by value*/) { return *raw.get(); }
};

template <class Numbers, class... Parameters> struct Caller;
template <unsigned... Numbers, class... Parameters>
struct Caller<Sequence<Numbers...>, Parameters...> {
#ifdef __clang__
  __attribute__((no_sanitize("function")))
#endif
  static void call(const void *function, void **arguments) {
    using Kernel = void (*)(typename ThreadCopy<Parameters>::Passed...);
    static_cast<void>(arguments);
    bit_cast<Kernel>(function)(ThreadCopy<Parameters>(arguments[Numbers]).get()...);
  }
};

#endif

template <class... Parameters>
static acc2cuda_kernel describe_kernel(const char *name, void (*function)(Parameters...),
                                       void **arguments) {
  static const acc2cuda_size sizes[] = {sizeof(typename ArgumentType<Parameters>::Type)..., 0};
  acc2cuda_kernel kernel = {name,  reinterpret_cast<const void *>(function), nullptr, arguments,
                            sizes, static_cast<int>(sizeof...(Parameters))};
#ifndef ACC2CUDA_FOR_GPU
  kernel.call = Caller<typename CountUp<sizeof...(Parameters)>::Type, Parameters...>::call;
#endif
  return kernel;
}

template <class... Parameters, class... Arguments>
static void launch_packed(acc2cuda_region *region, const char *name,
                          void (*function)(Parameters...), acc2cuda_shape shape,
                          const Arguments &...arguments) {
  void *bytes[] = {arguments.bytes()..., nullptr};
  const acc2cuda_kernel kernel = describe_kernel(name, function, bytes);
  acc2cuda_launch(region, shape, &kernel);
}

} // namespace detail

/// Launches a kernel. A void pointer will do for any pointer parameter, and a reference parameter
/// takes an address.
template <class... Parameters, class... Given>
static void launch(detail::RegionRef region, const char *name, void (*kernel)(Parameters...),
                   acc2cuda_shape shape, const Given &...given) {
  static_assert(sizeof...(Parameters) == sizeof...(Given), "one argument for each parameter");
  detail::launch_packed(region.pointer, name, kernel, shape,
                        detail::Argument<Parameters, detail::Plain<Given>>(
                            const_cast<detail::Plain<Given> &>(given))...);
}

/// acc2cuda_device_address, for an argument of a launch.
inline void *mapped(acc2cuda_region *region, const char *name, const volatile void *host,
                    int flags = 0) {
  return acc2cuda_device_address(region, flags, name, host);
}

/// The same, keeping the pointer's type.
template <class Target>
Target *address(detail::RegionRef region, const char *name, Target *host, int flags = 0) {
  return static_cast<Target *>(acc2cuda_device_address(region.pointer, flags, name, host));
}

/// The vector as a kernel is to see it. `flags` are those of acc2cuda_device_address.
template <class Container>
VectorImage<Container> vector_image(detail::RegionRef region, const char *name, Container &vector,
                                    int flags = 0) {
  static_assert(detail::IsStdVector<detail::Plain<Container>>::value,
                "this takes libstdc++'s std::vector");
  const detail::VectorPointers<char> host = detail::pointers_of<char>(vector);
  // An empty vector may own memory that no clause had reason to map.
  char *const begin = acc2cuda::address(
      region, name, host.begin, host.begin == host.end ? flags | ACC2CUDA_IF_PRESENT : flags);
  return {{begin, begin + (host.end - host.begin), begin + (host.capacity - host.begin)}};
}

/// A scalar's value on the device if it is present there, else on the host.
template <class Value>
detail::Plain<Value> current_value(detail::RegionRef region, const Value &x) {
  detail::Raw<detail::Plain<Value>> value;
  acc2cuda_current_value(region.pointer, value.bytes, detail::address_of(x), sizeof(Value));
  return value.get();
}

/// A std::span over the device's copy of its elements.
template <class Span>
Span span_image(detail::RegionRef region, const char *name, const Span &span) {
  return Span(span.empty() ? span.data() : address(region, name, span.data()), span.size());
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_LAUNCH_H
