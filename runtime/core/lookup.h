// Finds the mapping that a pointer or a section refers to. The caller holds the device's lock.

#ifndef ACC2CUDA_RUNTIME_CORE_LOOKUP_H
#define ACC2CUDA_RUNTIME_CORE_LOOKUP_H

#include "core/region.h"

namespace acc2cuda::runtime {

struct Pointee {
  Mapping *mapping = nullptr;
  /// A second section of the same array, elsewhere on the device, with as good a claim.
  Mapping *rival = nullptr;
  /// There is no mapping, and a clause said that there need be none: an empty section, no_create.
  bool excused = false;
};

/// Whether data lies wholly before its base, as in `end[-n:n]`. Whatever starts at that address has
/// the better claim to any other pointer with the same value.
inline bool liesBefore(Address base, const Mapping &mapping) { return mapping.host.end <= base; }

/// What a pointer with this value leads to, going by the table alone.
Pointee findPointee(Device &device, Address base);
/// The same, with the clauses of this region and those around it.
Pointee findPointee(const Region &region, Address base);

/// Whether a mapping has only what the region's subscripts of some pointers were found to reach.
bool isOnlyInferred(const Region &region, const Mapping &mapping);

/// The mapping that holds all of `range`, or null if none holds any. Part is an error.
Mapping *findWhole(Device &device, const char *name, Range range);

/// Whether the device can use this address as it is.
inline bool deviceCanReach(MemoryKind kind) {
  return kind == MemoryKind::Managed || kind == MemoryKind::Device;
}

/// `range` is empty if only a pointer was named.
[[noreturn]] void failNotPresent(Device &device, const char *name, Range range);
[[noreturn]] void failPartlyPresent(Device &device, const char *name, Range range);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_LOOKUP_H
