// Answers generated code's questions about addresses, and explains what is not present.

#include "core/lookup.h"

#include "core/assumptions.h"
#include "core/comparison.h"
#include "core/poison.h"
#include "core/unified.h"

#include <cstdarg>
#include <string_view>

namespace acc2cuda::runtime {
namespace {

void consider(Pointee &pointee, Mapping *mapping) {
  if (!pointee.mapping)
    pointee.mapping = mapping;
  else if (mapping->toDevice(0) != pointee.mapping->toDevice(0))
    pointee.rival = mapping;
}

/// Those that lie before their base come last, and so are only noted in `before`.
Pointee amongItems(const Region &region, Address base, Mapping *&before) {
  Pointee pointee;
  for (const Item &item : region.items) {
    if (item.base != base)
      continue;
    if (!item.mapping)
      pointee.excused = true;
    else if (!liesBefore(base, *item.mapping))
      consider(pointee, item.mapping);
    else if (!before)
      before = item.mapping;
  }
  return pointee;
}

/// Whether what a clause names is the variable with this name, or a section of it.
bool isOf(std::string_view item, std::string_view name) {
  // Generated code casts `restrict` away, and takes the address of an object.
  for (const std::string_view prefix : {"(const void *)", "&"})
    if (name.starts_with(prefix))
      name.remove_prefix(prefix.size());
  return item.starts_with(name) && (item.size() == name.size() || item[name.size()] == '[');
}

/// What the nearest clause, or inferred section, of this very variable has mapped. Its value alone
/// may not tell: the end of one array is the start of the next, as is element 0 of a 1-based one.
Pointee findByName(const Region &region, std::string_view name, Address base) {
  PresentTable &table = region.device->table;
  const bool isShared = !table.sectionsOf(base).empty();
  Pointee pointee;
  for (const Region *each = &region; each && !pointee.mapping; each = each->outer)
    if (each->device == region.device && each->generation == region.generation &&
        (each == &region || each->hasOffsetItems || isShared))
      for (const Item &item : each->items)
        if (item.base == base && item.mapping && isOf(item.name, name))
          consider(pointee, item.mapping);
  if (!pointee.mapping)
    for (Mapping *section : table.sectionsOf(base))
      if (liesBefore(base, *section) && isOf(section->name, name))
        consider(pointee, section);
  return pointee;
}

bool isInferredEmpty(const Region &region, std::string_view name) {
  return std::ranges::any_of(region.items, [&](const Item &item) {
    return (item.action & (ACC2CUDA_EXACT | ACC2CUDA_MAY_OVERRUN)) && isOf(item.name, name);
  });
}

[[noreturn]] void failAmbiguous(const char *name, const Pointee &pointee) {
  fail(acc_error_partly_present,
       format("'%s' is present as separate sections, and a kernel can reach only one\n"
              "one:     %s\nanother: %s\n"
              "name the one to use in a present clause, or map one section that covers both",
              name, describe(*pointee.mapping).c_str(), describe(*pointee.rival).c_str()));
}

bool names(const Region &region, const Mapping *mapping) {
  return std::ranges::find(region.items, mapping, &Item::mapping) != region.items.end();
}

/// What a pointer that only bounds others belongs to. Where one mapping ends and another begins,
/// it is the one that the nearest clause names.
Pointee findLimit(const Region &region, const char *name, Address limit) {
  const Pointee next = findPointee(region, limit);
  Mapping *ended = region.device->table.holding(limit - 1);
  if (!ended || (next.mapping && next.mapping->toDevice(0) == ended->toDevice(0)))
    return next;
  if (!next.mapping)
    return {.mapping = ended};
  if (ended->host.end != limit)
    return next;
  for (const Region *each = &region; each; each = each->outer) {
    if (names(*each, ended) && names(*each, next.mapping))
      break;
    if (names(*each, ended))
      return {.mapping = ended};
    if (names(*each, next.mapping))
      return next;
  }
  fail(acc_error_partly_present,
       format("'%s' may be the end of one array or the start of the next, which lie apart on the "
              "device\none:  %s\nnext: %s\nwork it out inside the region, or count with an index",
              name, describe(*ended).c_str(), describe(*next.mapping).c_str()));
}

/// A flexible array member that was mapped after its struct has no place behind it.
void checkTail(Device &device, const char *name, const Mapping &mapping, Address address) {
  const Mapping *tail = device.table.around(mapping.host.end).back();
  if (tail && tail->room && tail->room->host.begin == address && !liesBefore(address, mapping) &&
      tail->toDevice(0) != mapping.toDevice(0))
    failPartlyPresent(device, name, tail->room->host);
}

Pointee findArgument(const Region &region, int flags, const char *name, Address address) {
  if (flags & ACC2CUDA_LIMIT)
    return findLimit(region, name, address);
  if (const Pointee named = findByName(region, name, address); named.mapping)
    return named;
  if (Mapping *ended = flags & ACC2CUDA_END ? region.device->table.holding(address - 1) : nullptr)
    return {.mapping = ended};
  const Pointee pointee = findPointee(region, address);
  // Nothing says that a pointer with no bounds keeps to those of another.
  if (pointee.mapping && flags == 0 && *name != '&' && !isInferredEmpty(region, name) &&
      isOnlyInferred(region, *pointee.mapping))
    return {};
  return pointee;
}

} // namespace

Pointee findPointee(Device &device, Address base) {
  Pointee pointee;
  Mapping *holder = device.table.holding(base);
  if (holder && holder->base == base)
    pointee.mapping = holder;
  Pointee before;
  for (Mapping *section : device.table.sectionsOf(base)) {
    consider(liesBefore(base, *section) ? before : pointee, section);
    if (pointee.rival)
      break;
  }
  if (!pointee.mapping)
    pointee = holder ? Pointee{.mapping = holder} : before;
  pointee.excused = !pointee.mapping && device.emptyArrays.contains(base);
  return pointee;
}

Pointee findPointee(const Region &region, Address base) {
  Mapping *before = nullptr;
  const Pointee own = amongItems(region, base, before);
  if (own.mapping)
    return own;
  Pointee pointee = findPointee(*region.device, base);
  if (pointee.mapping && !pointee.rival)
    return pointee;
  pointee.excused |= own.excused;
  for (const Region *outer = region.outer; outer; outer = outer->outer) {
    if (outer->device != region.device || outer->generation != region.generation)
      continue;
    const Pointee enclosing = amongItems(*outer, base, before);
    if (enclosing.mapping)
      return enclosing;
    pointee.excused |= enclosing.excused;
  }
  if (!pointee.mapping)
    pointee.mapping = before;
  return pointee;
}

bool isOnlyInferred(const Region &region, const Mapping &mapping) {
  return mapping.creator == region.serial &&
         std::ranges::all_of(region.items, [&](const Item &item) {
           return item.mapping != &mapping ||
                  (item.action & (ACC2CUDA_EXACT | ACC2CUDA_MAY_OVERRUN));
         });
}

Mapping *findWhole(Device &device, const char *name, Range range) {
  auto overlapping = device.table.overlapping(range);
  if (overlapping.empty())
    return nullptr;
  if (!overlapping.front().host.contains(range))
    failPartlyPresent(device, name, range);
  return &overlapping.front();
}

void failNotPresent(Device &device, const char *name, Range range) {
  const bool pointerOnly = range.size() == 0;
  fail(acc_error_not_present,
       format("%s is not present on device %d\nwanted:   %s%s\n%s", describeData(name).c_str(),
              device.number,
              pointerOnly ? format("the data at %p", pointerTo(range.begin)).c_str()
                          : describe(range).c_str(),
              device.table.describeNear(range).c_str(),
              pointerOnly ? "name it with its length in a data clause, as in copy(p[0:n]), here or "
                            "on an earlier 'data' or 'enter data'; or build with -gpu=managed"
                          : "put it on the device first, with a data region or 'enter data'"));
}

void failPartlyPresent(Device &device, const char *name, Range range) {
  fail(acc_error_partly_present,
       format("%s is only partly present on device %d\nwanted:   %s%s\n"
              "map one section that covers every later use, or remove the earlier one with "
              "'exit data'",
              describeData(name).c_str(), device.number, describe(range).c_str(),
              device.table.describeNear(range).c_str()));
}

} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

void *acc2cuda_device_address(acc2cuda_region *region, int flags, const char *name,
                              const volatile void *host) {
  const Address address = addressOf(host);
  if (!region->on_device || !address)
    return pointerTo(address);
  Region &state = *region->state;
  if (memoryIsUnified() && !state.computes())
    return pointerTo(address);
  const std::scoped_lock lock(state.device->mutex);
  const Pointee pointee = findArgument(state, flags, name, address);
  if (pointee.rival && state.computes())
    failAmbiguous(name, pointee);
  if (pointee.mapping) {
    if (state.computes())
      checkTail(*state.device, name, *pointee.mapping, address);
    if (!state.loneScalars.empty() && *name != '&')
      checkLoneScalars(state, {name, [&] { return name; }, address}, *pointee.mapping);
    if (state.comparison)
      state.comparison->reach(*pointee.mapping);
    return pointerTo(pointee.mapping->toDevice(address));
  }
  const MemoryKind kind = backend::kindOf(address);
  if (state.comparison && deviceCanReach(kind))
    state.comparison->meetDevicePointer(name);
  if (kind == MemoryKind::Managed || kind == MemoryKind::Pinned)
    state.shareMemory();
  if (kind == MemoryKind::Pageable &&
      (pointee.excused ? isInferredEmpty(state, name) : flags & ACC2CUDA_POISON)) {
    notePoison(state, name);
    return pointerTo(poisoned(address));
  }
  if (!deviceCanReach(kind) && !pointee.excused && !(flags & ACC2CUDA_IF_PRESENT))
    failNotPresent(*state.device, name, {address, address});
  return pointerTo(address);
}

void *acc2cuda_device_bound(acc2cuda_region *region, int flags, const char *name,
                            const volatile void *host, int count, ...) {
  const Address address = addressOf(host);
  if (!region->on_device || !address)
    return pointerTo(address);
  Region &state = *region->state;
  const std::scoped_lock lock(state.device->mutex);
  const Mapping *best = nullptr;
  bool hasAbsentStart = false;
  va_list starts;
  va_start(starts, count);
  for (int i = 0; i < count; ++i) {
    const char *const startName = va_arg(starts, const char *);
    const Address start = addressOf(va_arg(starts, const void *));
    const Mapping *mapping = findArgument(state, ACC2CUDA_IF_PRESENT, startName, start).mapping;
    hasAbsentStart |= !mapping && start && backend::kindOf(start) == MemoryKind::Pageable;
    if (mapping && mapping->host.begin <= address && address <= mapping->host.end &&
        (!best || start < address))
      best = mapping;
  }
  va_end(starts);
  if (best)
    return pointerTo(best->toDevice(address));
  // Its distance from a start that is poisoned must hold.
  return acc2cuda_device_address(
      region, hasAbsentStart && (flags & ACC2CUDA_IF_PRESENT) ? flags | ACC2CUDA_POISON : flags,
      name, host);
}
