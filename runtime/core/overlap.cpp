// Answers what generated code asks before a launch: whether its data overlap, and what they hold.

#include "core/comparison.h"
#include "core/lookup.h"
#include "core/managed_heap.h"
#include "core/transfer.h"

#include <cstdarg>
#include <utility>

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

} // namespace
} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

void acc2cuda_current_value(acc2cuda_region *region, void *value, const volatile void *host,
                            acc2cuda_size bytes) {
  const Address address = addressOf(host);
  if (region->on_device) {
    Region &state = *region->state;
    std::unique_lock lock(state.device->mutex);
    if (const Mapping *mapping = state.device->table.holding(rangeOf(host, bytes))) {
      if (state.comparison)
        state.comparison->reach(*mapping);
      copy(state, mapping->name,
           {Direction::ToHost, addressOf(value), mapping->toDevice(address), {bytes}},
           ACC2CUDA_IMPLICIT);
      lock.unlock();
      state.wait();
      return;
    }
    const bool kernelsMayWrite =
        state.queue->busy() && backend::kindOf(address) == MemoryKind::Managed;
    const bool isInFlight =
        std::ranges::any_of(state.device->busyQueues(), [&](const Queue *queue) {
          return queue->scalarsInFlight.contains(address);
        });
    lock.unlock();
    if (kernelsMayWrite || isInFlight)
      state.wait();
  }
  std::memmove(value, pointerTo(address), bytes);
}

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

void acc2cuda_require_apart(const char *name, const volatile void *scalar, const char *first_name,
                            const volatile void *first, acc2cuda_size bytes, acc2cuda_size stride,
                            acc2cuda_int count) {
  if (count <= 0 || addressOf(scalar) < addressOf(first))
    return;
  const Address offset = addressOf(scalar) - addressOf(first);
  const Address index = stride ? offset / stride : 0;
  if (std::cmp_greater_equal(index, count) || offset - index * stride >= bytes)
    return;
  fail(acc_error_invalid_argument,
       format(
           "'%s' is the same memory as '%s'%s, and this region changes it under one of the names\n"
           "use one name for it in the region, or copy '%s' to a local variable first",
           name, first_name, index ? " or a later element" : "", name));
}
