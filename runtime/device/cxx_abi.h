// What compiled C++ calls by itself: new and delete, the guards of static variables, and the
// arithmetic of complex numbers.

#ifndef ACC2CUDA_RUNTIME_DEVICE_CXX_ABI_H
#define ACC2CUDA_RUNTIME_DEVICE_CXX_ABI_H

#include "acc2cuda/device/complex_math.h"
#include "acc2cuda/device/output.h"

// NOLINTBEGIN(misc-definitions-in-headers,bugprone-reserved-identifier,misc-new-delete-overloads)

namespace std {
enum class align_val_t : acc2cuda_size {};
struct nothrow_t {};
extern const nothrow_t nothrow;
const nothrow_t nothrow;
} // namespace std

extern "C" {
void *malloc(acc2cuda_size bytes);
void free(void *block);
[[noreturn]] void acc2cuda_stop(acc2cuda::output::Word kind, acc2cuda::output::Word detail,
                                const char *place, const char *what);
}

namespace acc2cuda::heap {

/// It stands before each object, so that `delete` can tell the device's from the host's.
struct Header {
  void *block;
  acc2cuda_size seal;
};

inline acc2cuda_size sealOf(const void *object) {
  return reinterpret_cast<acc2cuda_size>(object) ^ 0xacc2c0daacc2c0da;
}

inline void *tryToAllocate(acc2cuda_size bytes, acc2cuda_size alignment = sizeof(Header)) {
  alignment = alignment < sizeof(Header) ? sizeof(Header) : alignment;
  auto *const block =
      bytes + alignment < bytes ? nullptr : static_cast<char *>(malloc(bytes + alignment));
  if (block == nullptr)
    return nullptr;
  void *const object = block + alignment - (reinterpret_cast<acc2cuda_size>(block) % alignment);
  static_cast<Header *>(object)[-1] = {block, sealOf(object)};
  return object;
}

inline void *allocate(acc2cuda_size bytes, acc2cuda_size alignment = sizeof(Header)) {
  void *const object = tryToAllocate(bytes, alignment);
  if (object == nullptr)
    acc2cuda_stop(output::Failure, 1, "", "threw std::bad_alloc: the device's heap is full");
  return object;
}

inline void release(void *object) {
  if (object == nullptr)
    return;
  Header &header = static_cast<Header *>(object)[-1];
  if (header.seal != sealOf(object))
    acc2cuda_stop(output::Failure, 1, "", "deleted memory that it did not get from 'new'");
  header.seal = 0;
  free(header.block);
}

} // namespace acc2cuda::heap

#define ACC2CUDA_OPERATORS(make, destroy)                                                          \
  void *operator make(acc2cuda_size bytes) { return acc2cuda::heap::allocate(bytes); }             \
  void *operator make(acc2cuda_size bytes, std::align_val_t alignment) {                           \
    return acc2cuda::heap::allocate(bytes, static_cast<acc2cuda_size>(alignment));                 \
  }                                                                                                \
  void *operator make(acc2cuda_size bytes, const std::nothrow_t &) noexcept {                      \
    return acc2cuda::heap::tryToAllocate(bytes);                                                   \
  }                                                                                                \
  void operator destroy(void *object) noexcept { acc2cuda::heap::release(object); }                \
  void operator destroy(void *object, acc2cuda_size) noexcept { acc2cuda::heap::release(object); } \
  void operator destroy(void *object, std::align_val_t) noexcept {                                 \
    acc2cuda::heap::release(object);                                                               \
  }                                                                                                \
  void operator destroy(void *object, acc2cuda_size, std::align_val_t) noexcept {                  \
    acc2cuda::heap::release(object);                                                               \
  }
ACC2CUDA_OPERATORS(new, delete)
ACC2CUDA_OPERATORS(new[], delete[])
#undef ACC2CUDA_OPERATORS

extern "C" {

/// So the counts of a std::shared_ptr are atomic.
extern const char __libc_single_threaded;
const char __libc_single_threaded = 0;

/// The first byte of a guard says that its variable is ready. Its second half is a lock.
int __cxa_guard_acquire(unsigned long long *guard) {
  auto *const halves = reinterpret_cast<unsigned *>(guard);
  while (__atomic_load_n(&halves[0], __ATOMIC_ACQUIRE) == 0)
    if (__atomic_exchange_n(&halves[1], 1, __ATOMIC_ACQUIRE) == 0)
      return 1;
  return 0;
}

void __cxa_guard_release(unsigned long long *guard) {
  __atomic_store_n(reinterpret_cast<unsigned *>(guard), 1, __ATOMIC_RELEASE);
}

/// The device's static variables last as long as the device.
int __cxa_atexit(void (*)(void *), void *, void *) { return 0; }
extern const char __dso_handle;
const char __dso_handle = 0;

#define ACC2CUDA_COMPLEX(Part, product, quotient, suffix)                                          \
  static _Complex Part joined##suffix(acc2cuda::Complex<Part> z) {                                 \
    return __builtin_complex(z.re, z.im);                                                          \
  }                                                                                                \
  static acc2cuda::Complex<Part> split##suffix(_Complex Part z) {                                  \
    return {__real__ z, __imag__ z};                                                               \
  }                                                                                                \
  _Complex Part product(Part a, Part b, Part c, Part d) {                                          \
    return joined##suffix(acc2cuda::Complex<Part>(a, b) * acc2cuda::Complex<Part>(c, d));          \
  }                                                                                                \
  _Complex Part quotient(Part a, Part b, Part c, Part d) {                                         \
    return joined##suffix(acc2cuda::Complex<Part>(a, b) / acc2cuda::Complex<Part>(c, d));          \
  }                                                                                                \
  _Complex Part cpow##suffix(_Complex Part z, _Complex Part power) {                               \
    return joined##suffix(acc2cuda::pow(split##suffix(z), split##suffix(power)));                  \
  }                                                                                                \
  Part cabs##suffix(_Complex Part z) { return acc2cuda::abs(split##suffix(z)); }                   \
  Part carg##suffix(_Complex Part z) { return acc2cuda::arg(split##suffix(z)); }
ACC2CUDA_COMPLEX(float, __mulsc3, __divsc3, f)
ACC2CUDA_COMPLEX(double, __muldc3, __divdc3, )
#undef ACC2CUDA_COMPLEX

#define ACC2CUDA_COMPLEX_FUNCTION(name)                                                            \
  _Complex float c##name##f(_Complex float z) { return joinedf(acc2cuda::name(splitf(z))); }       \
  _Complex double c##name(_Complex double z) { return joined(acc2cuda::name(split(z))); }
ACC2CUDA_COMPLEX_FUNCTION(acos)
ACC2CUDA_COMPLEX_FUNCTION(acosh)
ACC2CUDA_COMPLEX_FUNCTION(asin)
ACC2CUDA_COMPLEX_FUNCTION(asinh)
ACC2CUDA_COMPLEX_FUNCTION(atan)
ACC2CUDA_COMPLEX_FUNCTION(atanh)
ACC2CUDA_COMPLEX_FUNCTION(cos)
ACC2CUDA_COMPLEX_FUNCTION(cosh)
ACC2CUDA_COMPLEX_FUNCTION(exp)
ACC2CUDA_COMPLEX_FUNCTION(log)
ACC2CUDA_COMPLEX_FUNCTION(proj)
ACC2CUDA_COMPLEX_FUNCTION(sin)
ACC2CUDA_COMPLEX_FUNCTION(sinh)
ACC2CUDA_COMPLEX_FUNCTION(sqrt)
ACC2CUDA_COMPLEX_FUNCTION(tan)
ACC2CUDA_COMPLEX_FUNCTION(tanh)
#undef ACC2CUDA_COMPLEX_FUNCTION

} // extern "C"

// NOLINTEND(misc-definitions-in-headers,bugprone-reserved-identifier,misc-new-delete-overloads)

#endif // ACC2CUDA_RUNTIME_DEVICE_CXX_ABI_H
