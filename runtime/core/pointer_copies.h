// Reads and changes the device's copies of pointers that no directive has attached.

#ifndef ACC2CUDA_RUNTIME_CORE_POINTER_COPIES_H
#define ACC2CUDA_RUNTIME_CORE_POINTER_COPIES_H

#include "core/region.h"

namespace acc2cuda::runtime {

/// For one walk over a region's data, under the device's lock. `at` is a pointer's host address,
/// and `objects` the host's array or struct that is being visited, until flush.
class PointerCopies {
public:
  explicit PointerCopies(Region &region) : region(region) {}

  /// Orders the region after the queue that last changed pointers in lasting mappings.
  void followEarlierChanges();
  /// Lets other queues do the same for this walk.
  void announceChanges() const;

  /// Device code, or a copy to the device's memory, may have set it.
  Address valueOnDevice(Mapping &holder, Address at, Range objects);
  /// Attaches it with no count, unless it has that value. With `isAssigned`, kernels may change it.
  void set(Mapping &holder, Address at, Address host, Address onDevice, bool isAssigned);
  /// Sends the changes so far to the device.
  void flush(Range objects);

private:
  template <typename Test> void followQueues(Test isWanted);
  void fetch(const Mapping &holder, Range range);
  void patchInOneCopy(const Mapping &holder, Range range);

  Region &region;
  /// The device's bytes from the host address fetchedFrom on.
  std::vector<std::byte> fetched;
  Address fetchedFrom = 0;
  bool hasPatchedShared = false;
  bool followsKernels = false;
};

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_POINTER_COPIES_H
