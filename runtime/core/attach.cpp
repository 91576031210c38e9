// Points the device's copies of pointers at device data, and back.

#include "core/attach.h"

#include "core/lookup.h"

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
    if (found == holder.attachments.end() || !holder.referenced())
      return;
    if (--found->second.count != 0 && !(action & ACC2CUDA_FINALIZE))
      return;
    holder.attachments.erase(found);
    region.patches.push_back({holder.toDevice(at), loadPointer(at)});
  });
}

} // namespace acc2cuda::runtime
