// What the program's device code needs of a device's stack and heap, as its files have said.

#ifndef ACC2CUDA_RUNTIME_CORE_NEEDS_H
#define ACC2CUDA_RUNTIME_CORE_NEEDS_H

#include <atomic>
#include <cstddef>

namespace acc2cuda::runtime {

struct Needs {
  /// For each thread; 0 unless some code is recursive.
  std::atomic<size_t> stackBytes = 0;
  /// For each thread, the most that routines' work arrays take from the heap.
  std::atomic<size_t> workBytes = 0;
  std::atomic<bool> usesHeap = false;
  /// Rises with each change, as when a library is loaded.
  std::atomic<size_t> version = 1;
};

extern constinit Needs programNeeds;

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_NEEDS_H
