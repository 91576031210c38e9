// Gives each compute region an item for all that is mapped, as if it said copy(always: ...).

#include "core/unified.h"

#include "core/data.h"
#include "core/overrun.h"
#include "core/transfer.h"

namespace acc2cuda::runtime {
namespace {

/// One region's uploads would undo what another's kernels have stored.
std::recursive_mutex &turn() {
  static std::recursive_mutex &mutex = *new std::recursive_mutex;
  return mutex;
}

} // namespace

int unifiedAction(const Region &region, int action) {
  if (action & ACC2CUDA_IMPLICIT)
    return action;
  // With no bounds there is nothing to map, and a kernel that needs the data says so.
  if (action & ACC2CUDA_POINTEE)
    action |= ACC2CUDA_IF_PRESENT;
  action &= ~(ACC2CUDA_COPY | ACC2CUDA_PRESENT | ACC2CUDA_NO_CREATE | ACC2CUDA_ZERO |
              ACC2CUDA_ALWAYS_IN | ACC2CUDA_ALWAYS_OUT);
  return region.computes() ? action | ACC2CUDA_COPY : action;
}

void enterUnified(Region &region) {
  turn().lock();
  const std::scoped_lock lock(region.device->mutex);
  for (Mapping &mapping : region.device->table.all()) {
    // The program may have freed it, or left the function whose array it was.
    if (!isAddressable(mapping.host))
      continue;
    Item item = {.name = mapping.name,
                 .action = ACC2CUDA_COPY | ACC2CUDA_ALWAYS_OUT | ACC2CUDA_IMPLICIT,
                 .base = mapping.base,
                 .section = Section(mapping.host),
                 .mapping = &mapping};
    ++mapping.structuredCount;
    region.hasOffsetItems |= !mapping.host.contains(item.base);
    transfer(region, item, Direction::ToDevice);
    keepOriginal(region, item);
    region.items.push_back(item);
  }
}

void leaveUnified() { turn().unlock(); }

} // namespace acc2cuda::runtime
