// A caching allocator over cudaMalloc, in stream order.
//
// CUDA's own pools would be simpler, but CUDA-aware MPI, NCCL and peer devices cannot reach their
// memory, and cudaMalloc cannot have what they hold idle.

#ifndef ACC2CUDA_RUNTIME_CUDA_ALLOCATOR_H
#define ACC2CUDA_RUNTIME_CUDA_ALLOCATOR_H

#include "cuda/calls.h"

#include <list>
#include <map>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace acc2cuda::runtime::cuda {

/// Each block is a whole allocation of CUDA's. The caller has made the device current.
class Allocator {
public:
  Allocator(int device, size_t deviceBytes);

  /// As Backend has them.
  Address allocate(size_t bytes, cudaStream_t stream);
  void release(Address memory, cudaStream_t stream);
  void shed();
  void trim();

  /// What CUDA takes to be in use, and is not.
  size_t idleBytes();

private:
  struct Idle {
    Address memory = 0;
    size_t bytes = 0;
    /// Its last work was there.
    cudaStream_t stream = nullptr;
    /// Follows that work. For the default stream it is recorded only when it is needed.
    cudaEvent_t event = nullptr;
  };
  using BySize = std::multimap<size_t, std::list<Idle>::iterator>;

  Address reuse(size_t bytes, cudaStream_t stream);
  Address take(BySize::iterator entry);
  cudaEvent_t eventOf(Idle &block);
  void shrinkTo(size_t bytes);
  void freeOrphans();
  void giveBack(Address memory);

  const int device;
  const size_t highestLimit;
  std::mutex mutex;
  /// The most that may lie idle. It rises when what was given back is asked for again.
  size_t limit;
  size_t givenBack = 0;
  size_t idleTotal = 0;
  std::unordered_map<Address, size_t> sizes;
  /// In the order in which they are to go back.
  std::list<Idle> idle;
  BySize bySize;
  std::vector<cudaEvent_t> spareEvents;

  /// CUDA's thread adds the blocks of graphs that are gone, and must not wait for `mutex`.
  std::mutex orphansMutex;
  std::vector<Address> orphans;
};

} // namespace acc2cuda::runtime::cuda

#endif // ACC2CUDA_RUNTIME_CUDA_ALLOCATOR_H
