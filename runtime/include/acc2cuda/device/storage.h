// Where private data lives when it is not in a thread's own variables.

#ifndef ACC2CUDA_DEVICE_STORAGE_H
#define ACC2CUDA_DEVICE_STORAGE_H

#include "platform.h"

namespace acc2cuda {
namespace detail {

// Each file numbers its own variables, and a kernel may call a routine from another file.
namespace { // NOLINT(misc-anonymous-namespace-in-header)
template <int Id, unsigned Owner> struct PrivateKey {};
} // namespace

template <unsigned Axes, class Word>
ACC2CUDA_INLINE void copy_words(void *to, const void *from, acc2cuda_size bytes) {
  for (acc2cuda_size at = thread_index<Axes>() * sizeof(Word); at < bytes;
       at += thread_count<Axes>() * sizeof(Word))
    __builtin_memcpy(__builtin_assume_aligned(static_cast<char *>(to) + at, sizeof(Word)),
                     __builtin_assume_aligned(static_cast<const char *>(from) + at, sizeof(Word)),
                     sizeof(Word));
}

} // namespace detail

/// An uninitialised variable in shared memory for this gang. `Id` tells variables apart.
template <class Value, int Id> static ACC2CUDA_INLINE Value &gang_private() {
  return detail::shared_memory<Value, detail::PrivateKey<Id, Gang>>();
}

/// Likewise for this worker, in a block of at most `MaxWorkers`.
template <class Value, int Id, int MaxWorkers> static ACC2CUDA_INLINE Value &worker_private() {
  return detail::shared_memory<Value[MaxWorkers],
                               detail::PrivateKey<Id, Worker>>()[detail::coordinate(Worker)];
}

/// Likewise an array for this thread, in a block of at most `MaxThreads`. An odd number of words
/// lies between neighbours' copies, which keeps a warp out of bank conflicts.
template <class Value, int Id, int MaxThreads> static ACC2CUDA_INLINE Value &thread_private() {
  constexpr acc2cuda_size word = alignof(Value) < 4 ? 4 : alignof(Value);
  struct Padded {
    alignas(word) char bytes[((sizeof(Value) + word - 1) / word | 1) * word];
  };
  return *static_cast<Value *>(detail::address_of(
      detail::shared_memory<Padded[MaxThreads],
                            detail::PrivateKey<Id, Vector>>()[detail::thread_index<Block>()]));
}

/// This gang's, worker's or thread's part of what acc2cuda_private_storage gave.
template <class Value, int Owner> ACC2CUDA_INLINE Value *slot(acc2cuda_storage storage) {
  constexpr unsigned axes = Owner == ACC2CUDA_PER_GANG     ? unsigned(Gangs)
                            : Owner == ACC2CUDA_PER_WORKER ? Gangs | Worker | Depth
                                                           : Gangs | Block;
  void *const mine =
      static_cast<char *>(storage.base) + detail::thread_index<axes>() * storage.stride;
  return static_cast<Value *>(mine);
}

/// The threads along the axes copy the bytes between them, and do not wait for each other.
template <unsigned Axes>
ACC2CUDA_INLINE void copy(const volatile void *to, const volatile void *from, acc2cuda_size bytes) {
  void *const target = const_cast<void *>(to);
  const void *const source = const_cast<const void *>(from);
  const acc2cuda_size low_bits =
      reinterpret_cast<acc2cuda_size>(to) | reinterpret_cast<acc2cuda_size>(from) | bytes;
  if (low_bits % 8 == 0)
    detail::copy_words<Axes, detail::Wide>(target, source, bytes);
  else if (low_bits % 4 == 0)
    detail::copy_words<Axes, unsigned>(target, source, bytes);
  else
    detail::copy_words<Axes, char>(target, source, bytes);
}

/// Likewise they set the bytes to zero.
template <unsigned Axes> ACC2CUDA_INLINE void zero(volatile void *memory, acc2cuda_size bytes) {
  for (acc2cuda_size at = detail::thread_index<Axes>(); at < bytes;
       at += detail::thread_count<Axes>())
    static_cast<char *>(const_cast<void *>(memory))[at] = 0;
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_STORAGE_H
