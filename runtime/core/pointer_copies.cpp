// Reads and changes the device's copies of pointers, in order with the kernels that use them.

#include "core/pointer_copies.h"

#include "core/attach.h"
#include "core/data.h"
#include "core/transfer.h"

namespace acc2cuda::runtime {

template <typename Test> void PointerCopies::followQueues(Test isWanted) {
  Backend &backend = *region.device->backend;
  const std::vector<Queue *> busy = region.device->busyQueues();
  for (const Queue *queue : busy)
    if (queue != region.queue && isWanted(*queue))
      backend.follow(region.submit(), backend, queue->stream);
}

void PointerCopies::followEarlierChanges() {
  const Device &device = *region.device;
  if (region.queue->followedPointerChanges != device.pointerChanges)
    followQueues([&](const Queue &queue) { return queue.number == device.pointersChangedOn; });
}

void PointerCopies::announceChanges() const {
  Device &device = *region.device;
  if (hasPatchedShared) {
    ++device.pointerChanges;
    device.pointersChangedOn = region.queue->number;
  }
  region.queue->followedPointerChanges = device.pointerChanges;
}

void PointerCopies::fetch(const Mapping &holder, Range range) {
  applyPatches(region);
  fetched.resize(range.size());
  fetchedFrom = range.begin;
  region.device->backend->copy(
      {Direction::ToHost, addressOf(fetched.data()), holder.toDevice(range.begin), {range.size()}},
      Pageable::Block, region.submit());
  region.wait();
}

Address PointerCopies::valueOnDevice(Mapping &holder, Address at, Range objects) {
  if (const auto known = holder.seenPointers.find(at); known != holder.seenPointers.end())
    return known->second;
  const Range range = {std::max(objects.begin, holder.host.begin),
                       std::min(objects.end, holder.host.end)};
  if (fetched.empty() || fetchedFrom != range.begin)
    fetch(holder, range);
  return holder.seenPointers[at] = loadPointer(addressOf(&fetched[at - range.begin]));
}

void PointerCopies::set(Mapping &holder, Address at, Address host, Address onDevice,
                        bool isAssigned) {
  const auto known = holder.seenPointers.find(at);
  const bool isThere = !holder.attachments.contains(at) &&
                       (known != holder.seenPointers.end() ? known->second : host) == onDevice;
  // A pointer that kernels set needs its record, to come back as a host address.
  if (isThere && isAssigned && !host) {
    holder.attachments[at] = {};
    holder.seenPointers.erase(at);
  }
  const bool wasAttached = holder.attachments.contains(at);
  if (isThere || !pointAt(region, holder, at, host, onDevice) || isNew(region, holder))
    return;
  hasPatchedShared = true;
  // Kernels that are already queued expect the old value.
  if (wasAttached && !std::exchange(followsKernels, true))
    followQueues([](const Queue &queue) { return queue.launchCount != 0; });
}

void PointerCopies::patchInOneCopy(const Mapping &holder, Range range) {
  const std::vector<Patch> patches = std::exchange(region.patches, {});
  fetch(holder, range);
  const Address begin = holder.toDevice(range.begin);
  for (const Patch &patch : patches)
    if (patch.at - begin < range.size())
      std::memcpy(&fetched[patch.at - begin], &patch.value, sizeof patch.value);
    else
      region.patches.push_back(patch);
  store(region, begin, fetched.data(), range.size());
}

void PointerCopies::flush(Range objects) {
  constexpr size_t manyPatches = 256;
  if (region.patches.size() >= manyPatches)
    if (const Mapping *holder = region.device->table.holding(objects))
      patchInOneCopy(*holder, objects);
  applyPatches(region);
  fetched.clear();
}

} // namespace acc2cuda::runtime
