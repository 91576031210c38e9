// The state of one directive, or one call of a routine, from its beginning to its end.

#ifndef ACC2CUDA_RUNTIME_CORE_REGION_H
#define ACC2CUDA_RUNTIME_CORE_REGION_H

#include "core/events.h"
#include "core/runtime.h"
#include "core/section.h"

#include <array>

namespace acc2cuda::runtime {

/// A piece of a clause's item, as the region found or mapped it.
struct Item {
  const char *name = "";
  int action = 0;
  Address base = 0;
  Section section;
  /// Null if the data is empty, absent or shared with the host.
  Mapping *mapping = nullptr;
  /// The pointer that the item has attached, or 0.
  Address pointer = 0;
  /// With ACC2CUDA_MAY_OVERRUN: a temporary that holds the section as the kernels found it.
  Address original = 0;
  /// The region's end takes back a structured reference and detaches the pointer.
  bool undoneAtEnd = true;
  /// That reference was the last.
  bool deletes = false;
};

/// As acc2cuda_lone_scalar gives it.
struct LoneScalar {
  const char *name;
  Range bytes;
  const char *pointers;
};

/// As acc2cuda_stored_bounds gives them, in bytes from the pointer.
struct StoredBounds {
  const char *name;
  Address begin;
  Address end;
};

class Comparison;

/// A new value for a pointer in device memory.
struct Patch {
  Address at;
  Address value;
};

} // namespace acc2cuda::runtime

struct acc2cuda_region_state {
  using Address = acc2cuda::runtime::Address;

  acc2cuda::runtime::Site site;
  acc_construct_t construct = acc_construct_runtime_api;
  /// The enclosing region on this thread, or the next spare one.
  acc2cuda_region_state *outer = nullptr;
  /// Both are null on the host.
  acc2cuda::runtime::Device *device = nullptr;
  acc2cuda::runtime::Queue *queue = nullptr;
  /// Unique among the regions of the process.
  uint64_t serial = 0;
  /// The device's when the region began.
  uint64_t generation = 0;

  std::vector<acc2cuda::runtime::Item> items;
  /// Those whose members the items name.
  std::vector<acc2cuda::runtime::Range> structs;
  std::vector<acc2cuda::runtime::LoneScalar> loneScalars;
  std::vector<acc2cuda::runtime::StoredBounds> storedBounds;
  std::vector<acc2cuda::runtime::Patch> patches;
  std::vector<Address> temporaries;
  /// Those of them that each launch may use again: for its gangs' partial results, and its phases'.
  std::array<acc2cuda::runtime::Range, 2> scratch;
  /// Null unless the host is to run the region too.
  std::unique_ptr<acc2cuda::runtime::Comparison> comparison;

  /// Work has been submitted since the region last waited.
  bool inFlight = false;
  /// Some of it reads or writes memory that the host can see.
  bool touchesHost = false;
  /// Kernels of the region may use memory that the host can see.
  bool sharesMemory = false;
  /// The base of some item lies outside its mapping.
  bool hasOffsetItems = false;

  acc2cuda::runtime::EventSpan wholeEvent;
  acc2cuda::runtime::EventSpan entryEvent;

  bool synchronous() const { return queue == &device->sync; }
  bool computes() const {
    return construct == acc_construct_parallel || construct == acc_construct_kernels ||
           construct == acc_construct_serial;
  }

  /// The stream for one more piece of the region's work. The caller holds the device's lock.
  acc2cuda::runtime::Stream submit() {
    inFlight = true;
    return device->submit(*queue);
  }

  /// Device memory that lasts until the region's work is done. The caller holds the device's lock.
  Address allocateTemporary(const char *name, size_t bytes) {
    return temporaries.emplace_back(device->allocate(name, std::max<size_t>(bytes, 1), *queue));
  }

  /// The region uses memory that the host can see, which earlier kernels may be changing too.
  void shareMemory() {
    sharesMemory = true;
    acc2cuda_synchronise();
  }

  void wait() {
    device->wait(*queue, acc2cuda::runtime::WaitReason::Implicit);
    inFlight = touchesHost = false;
  }
};

namespace acc2cuda::runtime {

/// A region that needs no device. It gives errors and events their place.
class HostCall {
public:
  explicit HostCall(const Site &site);
  HostCall(const HostCall &) = delete;
  HostCall &operator=(const HostCall &) = delete;
  ~HostCall();

  Region &region;
};

/// The region of a routine that acts on the current device.
class RoutineCall : public acc2cuda_scoped_region {
public:
  explicit RoutineCall(const Site &routine, int async = acc_async_sync);
};

/// Points a region at a device and one of its queues.
void placeOn(Region &region, Device &device, int queue);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_REGION_H
