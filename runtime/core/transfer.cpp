// Copies sections, around the pointers that are attached in them.

#include "core/transfer.h"

#include "core/attach.h"

namespace acc2cuda::runtime {
namespace {

/// The attachments of the pointers that have a byte in `range`.
auto attachmentsIn(Mapping &mapping, Range range) {
  return std::ranges::subrange(mapping.attachments.upper_bound(range.begin - sizeof(Address)),
                               mapping.attachments.lower_bound(range.end));
}

/// If the host has changed an attached pointer, the device's follows it to the new target.
void retarget(PresentTable &table, Address pointer, Attachment &attachment) {
  const Address value = loadPointer(pointer);
  if (value == attachment.hostValue)
    return;
  const Mapping *target = table.holding(value);
  if (!target)
    target = table.holding(value - 1);
  attachment.hostValue = value;
  attachment.deviceValue = target ? target->toDevice(value) : value;
}

/// Goes through a buffer in which the pointers are put right, so that neither side ever holds the
/// other's. This waits for the queue, which OpenACC allows of any asynchronous operation.
void transferAroundPointers(Region &region, const Item &item, Direction direction) {
  Mapping &mapping = *item.mapping;
  const Range range = item.section.range();
  // The margins take the rest of a pointer that the section cuts.
  std::vector<std::byte> buffer(range.size() + (2 * sizeof(Address)));
  const Address shift = addressOf(buffer.data()) + sizeof(Address) - range.begin;
  const auto put = [&](Address pointer, Address value) {
    std::memcpy(pointerTo(pointer + shift), &value, sizeof value);
  };

  if (direction == Direction::ToDevice) {
    if (!region.synchronous())
      region.wait();
    item.section.forEachBox([&](Address at, const Box &box) { copyBox(at + shift, box, at, box); });
    for (auto &[pointer, attachment] : attachmentsIn(mapping, range)) {
      retarget(region.device->table, pointer, attachment);
      put(pointer, attachment.deviceValue);
    }
    item.section.forEachBox([&](Address at, const Box &box) {
      copy(region, item.name, {direction, mapping.toDevice(at), at + shift, box}, item.action);
    });
    region.wait();
    return;
  }
  item.section.forEachBox([&](Address at, const Box &box) {
    copy(region, item.name, {direction, at + shift, mapping.toDevice(at), box}, item.action);
  });
  region.wait();
  for (const auto &[pointer, attachment] : attachmentsIn(mapping, range))
    put(pointer,
        range.contains(Range{pointer, pointer + sizeof(Address)})
            ? valueForHost(region.device->table, pointer, attachment, loadPointer(pointer + shift))
            : loadPointer(pointer));
  item.section.forEachBox([&](Address at, const Box &box) { copyBox(at, box, at + shift, box); });
}

} // namespace

void copy(Region &region, const char *name, const Copy &copy, int action) {
  Stream stream = region.submit();
  EventSpan event;
  if (copy.direction != Direction::WithinDevice) {
    const bool up = copy.direction == Direction::ToDevice;
    event.start(
        {.type = up ? acc_ev_enqueue_upload_start : acc_ev_enqueue_download_start,
         .implicit = (action & ACC2CUDA_IMPLICIT) != 0,
         .data = {name, copy.box.bytes(), up ? copy.from : copy.to, up ? copy.to : copy.from}});
    region.touchesHost = true;
    if (!up && !region.synchronous() && copy.box.bytes() <= sizeof(long double))
      region.queue->scalarsInFlight.insert(copy.to);
  }
  // A program that has the stream may wait for it with CUDA, and expect its data then.
  const bool block =
      region.synchronous() || (region.queue->exposed && copy.direction == Direction::ToHost);
  region.queue->downloads |= !block && copy.direction == Direction::ToHost;
  region.device->backend->copy(copy, block ? Pageable::Block : Pageable::Buffer, stream);
}

void store(Region &region, Address to, const void *bytes, size_t size) {
  Address from = addressOf(bytes);
  std::vector<std::byte> pageable;
  if (backend::kindOf(from) != MemoryKind::Pageable) {
    pageable.resize(size);
    from = addressOf(std::memcpy(pageable.data(), bytes, size));
  }
  region.device->backend->copy({Direction::ToDevice, to, from, {size}}, Pageable::Snapshot,
                               region.submit());
}

void transfer(Region &region, const Item &item, Direction direction) {
  Mapping &mapping = *item.mapping;
  if (item.section.empty())
    return;
  applyPatches(region);
  if (direction == Direction::ToDevice) {
    mapping.seenPointers.erase(mapping.seenPointers.lower_bound(item.section.range().begin),
                               mapping.seenPointers.lower_bound(item.section.range().end));
    region.device->table.noteNewPointers(mapping);
  }
  if (!attachmentsIn(mapping, item.section.range()).empty()) {
    transferAroundPointers(region, item, direction);
    return;
  }
  const bool up = direction == Direction::ToDevice;
  // The host reaches a result itself: before the region's kernels, or once it has waited for them.
  const bool direct = mapping.storage == Storage::Result && mapping.creator == region.serial &&
                      (up || !region.inFlight);
  item.section.forEachBox([&](Address host, const Box &box) {
    const Address to = up ? mapping.toDevice(host) : host;
    const Address from = up ? host : mapping.toDevice(host);
    if (direct)
      copyBox(to, box, from, box);
    else
      copy(region, item.name, {direction, to, from, box}, item.action);
  });
}

void applyPatches(Region &region) {
  std::vector<Patch> &patches = region.patches;
  if (patches.empty())
    return;
  std::ranges::stable_sort(patches, {}, &Patch::at);
  std::vector<Address> run;
  for (size_t i = 0; i < patches.size(); ++i) {
    run.push_back(patches[i].value);
    const Address end = patches[i].at + sizeof(Address);
    if (i + 1 == patches.size() || patches[i + 1].at != end) {
      const size_t bytes = run.size() * sizeof(Address);
      store(region, end - bytes, run.data(), bytes);
      run.clear();
    }
  }
  patches.clear();
}

} // namespace acc2cuda::runtime
