// Answers what generated code asks before a launch: whether its data overlap.

#include "core/lookup.h"
#include "core/managed_heap.h"
#include "core/overrun.h"

#include <cstdarg>
#include <string_view>

namespace acc2cuda::runtime {
namespace {

Address allocationOf(const Mapping &mapping) {
  if (mapping.storage == Storage::Borrowed)
    return 0;
  return mapping.room ? mapping.room->device : mapping.device;
}

/// The start of the mapping or allocation that a host or device address leads into, or 0.
Address allocationOf(const Region &region, Address address) {
  Device &device = *region.device;
  if (const Pointee pointee = findPointee(region, address); pointee.mapping)
    return pointee.rival ? 0 : allocationOf(*pointee.mapping);
  if (const Mapping *mapping = device.table.holdingDevice(address))
    return allocationOf(*mapping);
  const Address block = device.blockHolding(address);
  return block ? block : managedBlockHolding(address).begin;
}

bool isOutOfReach(Device &device, Address host) {
  return !device.table.holding(host) && !deviceCanReach(backend::kindOf(host));
}

} // namespace
} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

acc2cuda_bounds acc2cuda_mapped_bounds(acc2cuda_region *region, const volatile void *host,
                                       int wanted) {
  if (!region->on_device || !wanted)
    return {};
  const Region &state = *region->state;
  const std::scoped_lock lock(state.device->mutex);
  const Mapping *mapping = findPointee(state, addressOf(host)).mapping;
  if (!mapping)
    return {};
  const auto *begin = static_cast<const char *>(pointerTo(mapping->device));
  return {begin, begin + mapping->host.size()};
}

void *acc2cuda_stored_pointer(acc2cuda_region *region, const volatile void *pointer) {
  if (!region->on_device)
    return nullptr;
  Address at = addressOf(pointer);
  {
    Device &device = *region->state->device;
    const std::scoped_lock lock(device.mutex);
    if (const Mapping *mapping = device.table.holding(rangeOf(pointer, sizeof(void *))))
      at = mapping->toDevice(at);
    else if (!deviceCanReach(backend::kindOf(at)))
      return nullptr;
  }
  void *value = nullptr;
  acc2cuda_fetch(region, static_cast<void *>(&value), pointerTo(at), sizeof value);
  return value;
}

int acc2cuda_separate_arrays(acc2cuda_region *region, const volatile void *one,
                             const volatile void *other) {
  if (!region->on_device)
    return 0;
  const Region &state = *region->state;
  const std::scoped_lock lock(state.device->mutex);
  const Address first = allocationOf(state, addressOf(one));
  const Address second = allocationOf(state, addressOf(other));
  return first && second && first != second;
}

int acc2cuda_all_separate(acc2cuda_region *region, int count, ...) {
  if (!region->on_device)
    return 0;
  const Region &state = *region->state;
  const std::scoped_lock lock(state.device->mutex);
  // Zero stands for an allocation that is not known, and so for a clash.
  std::vector<Address> seen = {0};
  va_list pointers;
  va_start(pointers, count);
  for (int i = 0; i < count; ++i)
    seen.push_back(allocationOf(state, addressOf(va_arg(pointers, const void *))));
  va_end(pointers);
  std::ranges::sort(seen);
  return std::ranges::adjacent_find(seen) == seen.end();
}

int acc2cuda_apart(const volatile void *one, acc2cuda_int one_begin, acc2cuda_int one_end,
                   const volatile void *other, acc2cuda_int other_begin, acc2cuda_int other_end) {
  const auto distance = static_cast<acc2cuda_int>(addressOf(other) - addressOf(one));
  // Wide enough that no bounds, however wild, wrap.
  __extension__ using Wide = __int128;
  return one_begin >= one_end || other_begin >= other_end ||
         one_end <= Wide{distance} + other_begin || Wide{distance} + other_end <= one_begin;
}

int acc2cuda_short_array(acc2cuda_region *region, const volatile void *array,
                         acc2cuda_size stride) {
  const Address base = addressOf(array);
  const size_t limit = stride << 31;
  if (!base)
    return largestBlock < limit;
  if (region->on_device) {
    const Region &state = *region->state;
    const std::scoped_lock lock(state.device->mutex);
    if (const Mapping *mapping = findPointee(state, base).mapping)
      return mapping->host.hull({base, base}).size() < limit;
    if (const Range block = managedBlockHolding(base); block.size() != 0)
      return block.size() < limit;
    if (const MemoryKind kind = backend::kindOf(base); kind != MemoryKind::Pageable)
      return backend::kindOf(base + limit - 1) != kind;
  }
  return !isAddressable({base, base + limit});
}

int acc2cuda_scalar_outside(acc2cuda_region *region, const volatile void *scalar,
                            const volatile void *pointer) {
  if (!region->on_device)
    return 0;
  const Region &state = *region->state;
  {
    const std::scoped_lock lock(state.device->mutex);
    if (isOutOfReach(*state.device, addressOf(scalar)))
      return 1;
  }
  return acc2cuda_separate_arrays(region, scalar, pointer);
}

int acc2cuda_unaliased(acc2cuda_region *region, const char *name, const volatile void *scalar) {
  if (!region->on_device)
    return 0;
  const Region &state = *region->state;
  const std::scoped_lock lock(state.device->mutex);
  const Mapping *mapping = state.device->table.holding(addressOf(scalar));
  if (!mapping)
    return isOutOfReach(*state.device, addressOf(scalar));
  return mapping->creator == state.serial &&
         std::ranges::all_of(state.items, [&](const Item &item) {
           return item.mapping != mapping || std::string_view(item.name) == name;
         });
}
