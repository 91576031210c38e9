// Points the device's copies of pointers at device data, and back.

#include "core/attach.h"

#include "core/lookup.h"
#include "core/poison.h"

namespace acc2cuda::runtime {
namespace {

/// Calls `visit(Mapping &holder, Address pointer)` for the pointer, or the three of a vector, if
/// present.
template <typename Visit> bool forEachPointer(Region &region, int action, Address at, Visit visit) {
  const Range pointers = {at, at + ((action & ACC2CUDA_VECTOR ? 3 : 1) * sizeof(Address))};
  Mapping *holder = at ? region.device->table.holding(pointers) : nullptr;
  if (!holder)
    return false;
  for (Address pointer = pointers.begin; pointer < pointers.end; pointer += sizeof(Address))
    visit(*holder, pointer);
  return true;
}

} // namespace

bool attach(Region &region, int action, Address pointer, const Mapping *target) {
  return forEachPointer(region, action, pointer, [&](Mapping &holder, Address at) {
    const Address hostValue = loadPointer(at);
    const Address deviceValue = target ? target->toDevice(hostValue) : hostValue;
    Attachment &attachment = holder.attachments[at];
    if (attachment.count != 0 && attachment.deviceValue == deviceValue) {
      ++attachment.count;
      return;
    }
    // A vector that has grown within its capacity is still attached to the same data.
    const bool sameTarget =
        (action & ACC2CUDA_VECTOR) && attachment.count != 0 &&
        attachment.deviceValue - attachment.hostValue == deviceValue - hostValue;
    attachment = {sameTarget ? attachment.count + 1 : 1, hostValue, deviceValue};
    region.patches.push_back({holder.toDevice(at), deviceValue});
    holder.seenPointers.erase(at);
    region.device->table.noteNewPointers(holder);
  });
}

bool attachToPointee(Region &region, int action, Address pointer) {
  if (!pointer || !region.device->table.holding(pointer))
    return false;
  const Address value = loadPointer(pointer);
  const Mapping *target = value ? findPointee(region, value).mapping : nullptr;
  if (value && !target && !deviceCanReach(backend::kindOf(value)))
    return false;
  return attach(region, action, pointer, target);
}

bool pointAt(Region &region, Mapping &holder, Address pointer, Address hostValue,
             Address deviceValue) {
  const auto [entry, isFirst] = holder.attachments.try_emplace(pointer);
  Attachment &attachment = entry->second;
  attachment.hostValue = hostValue;
  if (!isFirst && attachment.deviceValue == deviceValue)
    return false;
  attachment.deviceValue = deviceValue;
  holder.seenPointers.erase(pointer);
  region.patches.push_back({holder.toDevice(pointer), deviceValue});
  return true;
}

void reattachUncounted(Region &region, Range before, const Mapping &target) {
  for (Mapping &holder : region.device->table.all())
    for (const auto &[at, attachment] : holder.attachments)
      if (attachment.count == 0 && attachment.deviceValue - before.begin <= before.size())
        pointAt(region, holder, at, attachment.hostValue, target.toDevice(attachment.hostValue));
}

Address valueForHost(PresentTable &table, Address pointer, const Attachment &attachment,
                     Address deviceValue) {
  if (attachment.count != 0 || deviceValue == attachment.deviceValue)
    return loadPointer(pointer);
  if (isPoisoned(deviceValue))
    return deviceValue & ~poisonBit;
  const Mapping *target = table.holdingDevice(deviceValue);
  if (!target)
    target = table.holdingDevice(deviceValue - 1);
  return target ? target->toHost(deviceValue) : deviceValue;
}

void reattach(Region &region, int action, Address pointer, const Mapping &target) {
  forEachPointer(region, action, pointer, [&](Mapping &holder, Address at) {
    Attachment &attachment = holder.attachments[at];
    attachment.deviceValue = target.toDevice(attachment.hostValue);
    region.patches.push_back({holder.toDevice(at), attachment.deviceValue});
  });
}

void detach(Region &region, int action, Address pointer) {
  forEachPointer(region, action, pointer, [&](Mapping &holder, Address at) {
    // A holder that is about to go needs no patch: a download leaves attached pointers out.
    const auto found = holder.attachments.find(at);
    if (found == holder.attachments.end() || found->second.count == 0 || !holder.referenced())
      return;
    if (--found->second.count != 0 && !(action & ACC2CUDA_FINALIZE))
      return;
    holder.attachments.erase(found);
    region.patches.push_back({holder.toDevice(at), loadPointer(at)});
    holder.seenPointers[at] = loadPointer(at);
    region.device->table.noteNewPointers(holder);
  });
}

} // namespace acc2cuda::runtime
