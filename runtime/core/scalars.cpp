// Moves the values of scalars that the host works on in the device's place.

#include "core/comparison.h"
#include "core/lookup.h"
#include "core/transfer.h"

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

void acc2cuda_store_if_present(acc2cuda_region *region, volatile void *host,
                               const volatile void *before, acc2cuda_size bytes) {
  Region &state = *region->state;
  const std::scoped_lock lock(state.device->mutex);
  const Address address = addressOf(host);
  if (const Mapping *mapping = state.device->table.holding(rangeOf(host, bytes))) {
    if (state.comparison)
      state.comparison->reach(*mapping);
    store(state, mapping->toDevice(address), pointerTo(address), bytes);
    std::memcpy(pointerTo(address), pointerTo(addressOf(before)), bytes);
  }
}

void *acc2cuda_fetch_pointer(acc2cuda_region *region, const char *name, const void *temporary,
                             const volatile void *before) {
  Address value = 0;
  acc2cuda_fetch(region, &value, temporary, sizeof value);
  Device &device = *region->state->device;
  const std::scoped_lock lock(device.mutex);
  if (device.table.holdingDevice(addressOf(before)))
    return pointerTo(value);
  // It may be one past the end of its array.
  const Mapping *within = device.table.holdingDevice(value);
  const Mapping *ended = device.table.holdingDevice(value - 1);
  if (within && ended && within->toDevice(0) != ended->toDevice(0))
    fail(acc_error_invalid_argument,
         format("'%s' ends this region at the end of %s or the start of %s, which are one "
                "address on the device\ncount with an index, or declare the pointer in the region",
                name, describeData(ended->name).c_str(), describeData(within->name).c_str()));
  const Mapping *mapping = within ? within : ended;
  if (!mapping && value && !device.blockHolding(value) &&
      backend::kindOf(value) != MemoryKind::Managed)
    mapping = findPointee(*region->state, addressOf(before)).mapping;
  return pointerTo(mapping && value != addressOf(before) ? value - mapping->toDevice(0) : value);
}
