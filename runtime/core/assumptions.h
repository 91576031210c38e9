// What a region's translation assumes of its pointers, and only a launch can check. Where it does
// not hold, the program stops. The caller holds the device's lock.

#ifndef ACC2CUDA_RUNTIME_CORE_ASSUMPTIONS_H
#define ACC2CUDA_RUNTIME_CORE_ASSUMPTIONS_H

#include "core/pointer_table.h"
#include "core/region.h"

#include <functional>

namespace acc2cuda::runtime {

/// A pointer that kernels get.
struct PassedPointer {
  /// Its variable or member, or empty for an element.
  std::string_view name;
  /// Its whole path, for a message.
  std::function<std::string()> path;
  Address value = 0;
};

/// It must not be an array of one over a scalar that the kernels name.
void checkLoneScalars(const Region &region, const PassedPointer &pointer, const Mapping &target);

/// If its target was inferred for other pointers, its own subscripts must keep within that.
void checkStoredBounds(const Region &region, const PassedPointer &pointer, const Mapping &target);

/// Whether it is managed or pinned.
bool isSharedMemory(Address address);

/// The pointers in objects that host and device share keep their host addresses, so they must not
/// lead to data of which the device has a copy. With `isArray`, more objects may follow the first.
void checkSharedObjects(Region &region, const std::function<std::string()> &path,
                        const PointerLayout &layout, Address first, bool isArray);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_ASSUMPTIONS_H
