// Finds, makes and merges the mappings that items need.

#include "core/placement.h"

#include "core/attach.h"
#include "core/data.h"
#include "core/lookup.h"
#include "core/managed_heap.h"
#include "core/overrun.h"
#include "core/transfer.h"

#include <string_view>

namespace acc2cuda::runtime {
namespace {

constexpr int neverCreates = ACC2CUDA_PRESENT | ACC2CUDA_NO_CREATE;

/// Returns the counterpart of `range.begin`.
Address allocate(Region &region, const Item &item, Range range) {
  Device &device = *region.device;
  const size_t offset = range.begin % keptAlignment;
  // On the synchronous queue, which all others follow: any of them may use the data next.
  const Address memory = device.tryToAllocate(offset + range.size(), device.sync);
  if (!memory)
    device.failToAllocate(item.name, range.size());
  emit({.type = acc_ev_alloc,
        .implicit = (item.action & ACC2CUDA_IMPLICIT) != 0,
        .data = {item.name, range.size(), range.begin, memory + offset}});
  return memory + offset;
}

/// The room that a struct's other members have for these bytes, if any.
std::shared_ptr<const Room> findRoom(PresentTable &table, Range range) {
  for (const Mapping *neighbour : table.around(range.begin))
    if (neighbour && neighbour->room && neighbour->room->host.contains(range))
      return neighbour->room;
  return nullptr;
}

/// Null unless the bytes are part of a struct.
std::shared_ptr<const Room> roomFor(Region &region, const Item &item, Range range) {
  if (auto room = findRoom(region.device->table, range))
    return room;
  Range whole = range;
  bool isMember = false;
  for (const Range each : region.structs) {
    isMember |= each.contains(range);
    whole = each.contains(range) ? whole.hull(each) : whole;
  }
  return isMember ? std::make_shared<const Room>(Room{whole, allocate(region, item, whole)})
                  : nullptr;
}

Mapping allocateMapping(Region &region, const Item &item, Range range, Storage storage,
                        size_t surplus) {
  Mapping mapping = {.host = range,
                     .base = item.base,
                     .name = item.name,
                     .site = region.site,
                     .creator = region.serial,
                     .room = roomFor(region, item, range)};
  if (mapping.room) {
    mapping.device = mapping.room->device + (range.begin - mapping.room->host.begin);
  } else if (const Address slot =
                 storage == Storage::Result ? region.device->takeResultSlot() : 0) {
    region.sharesMemory = true;
    mapping.storage = storage;
    mapping.device = slot + (range.begin % keptAlignment);
  } else {
    mapping.device = allocate(region, item, {range.begin, range.end + surplus});
    mapping.surplus = surplus;
  }
  return mapping;
}

/// Replaces the mappings in `range`, all made by this region, with one that covers them and it.
Mapping &merge(Region &region, const Item &item, Range range, size_t surplus = 0) {
  Device &device = *region.device;
  std::vector<Mapping *> parts;
  for (Mapping &part : device.table.overlapping(range))
    parts.push_back(&part);
  range = range.hull(parts.front()->host).hull(parts.back()->host);

  if (range.end == parts.back()->host.end)
    surplus = std::max(surplus, parts.back()->surplus);

  Mapping merged = allocateMapping(region, item, range, Storage::Owned, surplus);
  std::vector<Range> followed;
  applyPatches(region);
  for (Mapping *part : parts) {
    if (const Address to = merged.toDevice(part->host.begin); to != part->device)
      copy(region, part->name, {Direction::WithinDevice, to, part->device, {part->host.size()}});
    if (part->isFollowed)
      followed.push_back({part->device, part->toDevice(part->host.end)});
    merged.structuredCount += part->structuredCount;
    merged.dynamicCount += part->dynamicCount;
    merged.attachments.merge(part->attachments);
    if (part->storage == Storage::Result)
      region.wait();
  }
  std::vector<Item *> users;
  for (Item &other : region.items)
    if (other.mapping && range.contains(other.mapping->host))
      users.push_back(&other);
  for (Mapping *part : parts)
    device.erase(*part, *region.queue);

  Mapping &mapping = device.insert(std::move(merged));
  for (Item *user : users) {
    user->mapping = &mapping;
    reattach(region, user->action, user->pointer, mapping);
  }
  for (const Range before : followed)
    reattachUncounted(region, before, mapping);
  mapping.isFollowed = !followed.empty();
  return mapping;
}

std::string_view variableOf(std::string_view item) { return item.substr(0, item.find('[')); }

/// The bytes that an item's mapping must hold. A kernel has one pointer for an array, so the
/// sections of it that a compute construct brings share a mapping.
Range rangeToMap(const Region &region, const Item &item) {
  Range range = item.section.range();
  if (region.computes() && !(item.action & neverCreates)) {
    const auto cover = [&](const Mapping *mapping) {
      if (mapping && mapping->base == item.base && isNew(region, *mapping) &&
          (liesBefore(item.base, *mapping) == (item.section.range().end <= item.base) ||
           variableOf(mapping->name) == variableOf(item.name)))
        range = range.hull(mapping->host);
    };
    cover(region.device->table.holding(item.base));
    for (const Mapping *section : region.device->table.sectionsOf(item.base))
      cover(section);
  }
  return range;
}

/// For data that no clause names: the part of it that an earlier directive has mapped.
Mapping *findMappedPart(Region &region, const Item &item) {
  auto overlapping = region.device->table.overlapping(item.section.range());
  Mapping *part = overlapping.empty() ? nullptr : &overlapping.front();
  if (part && part->host.contains(item.section.range()))
    return nullptr;
  // A mapping that merely holds the base address may be another array's.
  if (Mapping *named = findPointee(region, item.base).mapping;
      named && ((named->base == item.base && !liesBefore(item.base, *named)) ||
                named->host.overlaps(item.section.range())))
    part = named;
  return part && !isNew(region, *part) ? part : nullptr;
}

/// Whether a clause asks for data that no enclosing construct has named already.
bool wouldBringData(const Region &region, const Item &item) {
  return heapIsManaged() && !(item.action & (neverCreates | ACC2CUDA_IMPLICIT)) &&
         !findPointee(region, item.base).excused;
}

/// Whether a mapping may grow to take in a section that perhaps only runs on into it.
bool mayTakeInNeighbour(const Region &region, const Mapping &mapping) {
  return isNew(region, mapping) && !mapping.room && mapping.storage == Storage::Owned &&
         std::ranges::none_of(region.items, [&](const Item &item) {
           return item.mapping == &mapping && !(item.action & ACC2CUDA_IMPLICIT);
         });
}

/// For a section that may be longer than its array. That array ends where readable memory does, and
/// is taken to end where data that a directive has named begins.
Mapping *findOrCreateClipped(Region &region, Item &item) {
  PresentTable &table = region.device->table;
  const Range wanted = item.section.range();
  if (Mapping *holder = table.holding(wanted))
    return holder;
  const Address inside = std::clamp(item.base, wanted.begin, wanted.end - 1);
  Range range = wanted;
  for (Mapping &other : table.overlapping(wanted)) {
    if (mayTakeInNeighbour(region, other))
      continue;
    if (other.host.contains(inside) ||
        (other.base == item.base && liesBefore(item.base, other) == (inside < item.base))) {
      item.action &= ~(copiesIn | copiesOut);
      return &other;
    }
    if (other.host.begin < inside)
      range.begin = other.host.end;
    else
      range.end = std::min(range.end, other.host.begin);
  }
  if (isShared(region, item, Direction::ToDevice, false))
    return nullptr;
  const Range readable = readableAround(inside, {range.begin, wanted.end});
  range = {readable.begin, std::min(range.end, readable.end)};
  item.section = Section(range);
  if (item.section.empty())
    return nullptr;
  const size_t surplus = readable.end - range.end;
  Mapping &mapping = table.overlapping(range).empty() ? createMapping(region, item, surplus)
                                                      : merge(region, item, range, surplus);
  if (mapping.surplus != 0)
    fillSurplus(region, item.name, mapping);
  return &mapping;
}

} // namespace

bool isShared(Region &region, const Item &item, Direction direction, bool moves) {
  const Range range = item.section.range();
  const MemoryKind kind = backend::kindOf(item.section.empty() ? item.base : range.begin);
  if (kind == MemoryKind::Managed) {
    region.shareMemory();
    // Below this, a prefetch costs more than the page faults that it saves.
    constexpr size_t leastPrefetch = 256 * KiB;
    if (moves && range.size() >= leastPrefetch)
      region.device->backend->prefetch(range, direction, region.submit());
  }
  return deviceCanReach(kind);
}

Mapping &createMapping(Region &region, const Item &item, size_t surplus) {
  const Range range = item.section.range();
  const bool isResult = (item.action & ACC2CUDA_RESULT) && region.synchronous() &&
                        range.size() + keptAlignment <= Device::resultSlotBytes;
  return region.device->insert(
      allocateMapping(region, item, range, isResult ? Storage::Result : Storage::Owned, surplus));
}

Mapping *findOrCreateMapping(Region &region, Item &item) {
  Device &device = *region.device;
  if (item.action & ACC2CUDA_MAY_OVERRUN)
    return findOrCreateClipped(region, item);
  if ((item.action & ACC2CUDA_IMPLICIT) && !(item.action & ACC2CUDA_EXACT)) {
    if (Mapping *part = findMappedPart(region, item)) {
      item.action &= ~(copiesIn | copiesOut);
      return part;
    }
  }
  if (Mapping *holder = device.table.holding(item.section.range()))
    return holder;

  const Range range = rangeToMap(region, item);
  auto overlapping = device.table.overlapping(range);
  if (overlapping.empty()) {
    if (!(item.action & ACC2CUDA_CAPTURE) &&
        isShared(region, item, Direction::ToDevice, wouldBringData(region, item)))
      return nullptr;
    if (item.action & ACC2CUDA_PRESENT)
      failNotPresent(device, item.name, range);
    return item.action & ACC2CUDA_NO_CREATE ? nullptr : &createMapping(region, item);
  }
  if (item.action & ACC2CUDA_NO_CREATE)
    return nullptr;
  for (const Mapping &part : overlapping)
    if (!isNew(region, part) || (item.action & ACC2CUDA_PRESENT))
      failPartlyPresent(device, item.name, range);
  return &merge(region, item, range);
}

bool hasMembersInRoom(PresentTable &table, Range range) {
  auto parts = table.overlapping(range);
  if (parts.empty() || parts.front().host.contains(range))
    return false;
  const std::shared_ptr<const Room> room = findRoom(table, range);
  return room && std::ranges::all_of(parts, [&](const Mapping &part) { return part.room == room; });
}

bool isPresentInParts(Region &region, const Item &item) {
  PresentTable &table = region.device->table;
  const Range range = item.section.range();
  auto parts = table.overlapping(range);
  if (parts.empty() || parts.front().host.contains(range))
    return false;
  if (hasMembersInRoom(table, range))
    return true;
  const bool isScattered = std::ranges::any_of(parts, [&](const Mapping &part) {
    return !isNew(region, part) && (part.room || (item.action & ACC2CUDA_STRUCT));
  });
  // Where the kernels use only members that clauses name, one mapping may hold them all.
  const bool needsMore = std::ranges::distance(parts) > 1 || !(item.action & ACC2CUDA_NO_CREATE);
  if (isScattered && needsMore)
    failPartlyPresent(*region.device, item.name, range);
  return false;
}

} // namespace acc2cuda::runtime
