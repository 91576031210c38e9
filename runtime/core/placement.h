// Where an item's data lies on the device. The caller holds the device's lock.

#ifndef ACC2CUDA_RUNTIME_CORE_PLACEMENT_H
#define ACC2CUDA_RUNTIME_CORE_PLACEMENT_H

#include "core/region.h"

namespace acc2cuda::runtime {

constexpr int copiesIn = ACC2CUDA_COPYIN | ACC2CUDA_ALWAYS_IN;
constexpr int copiesOut = ACC2CUDA_COPYOUT | ACC2CUDA_ALWAYS_OUT;

/// Whether data with no mapping needs none. Managed data is sent ahead where the clause would copy.
bool isShared(Region &region, const Item &item, Direction direction, bool moves);

/// For a section that overlaps no mapping.
Mapping &createMapping(Region &region, const Item &item, size_t surplus = 0);

/// The mapping for a section that is not empty, or null if it needs none. An implicit item may be
/// left with a shorter section, or with nothing to copy.
Mapping *findOrCreateMapping(Region &region, Item &item);

/// Whether members of a struct are present on their own, and lie as they do on the host.
bool hasMembersInRoom(PresentTable &table, Range range);

/// Whether data that no clause names must be put together from members that are present. A kernel
/// has one address for it, so they must lie on the device as they do on the host.
bool isPresentInParts(Region &region, const Item &item);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_PLACEMENT_H
