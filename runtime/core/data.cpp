// The actions of data clauses: reference counts, allocation, and what is copied when.

#include "core/data.h"

#include "core/attach.h"
#include "core/lookup.h"
#include "core/managed_heap.h"
#include "core/overrun.h"
#include "core/transfer.h"

#include <string_view>

namespace acc2cuda::runtime {
namespace {

constexpr int copiesIn = ACC2CUDA_COPYIN | ACC2CUDA_ALWAYS_IN;
constexpr int copiesOut = ACC2CUDA_COPYOUT | ACC2CUDA_ALWAYS_OUT;
constexpr int neverCreates = ACC2CUDA_PRESENT | ACC2CUDA_NO_CREATE;

/// Whether an earlier clause of the directive has the same item, word for word.
bool repeats(const Region &region, const Item &item) {
  return std::ranges::any_of(region.items, [&](const Item &earlier) {
    return earlier.mapping == item.mapping && earlier.section == item.section &&
           std::string_view(earlier.name) == item.name;
  });
}

Item makeItem(int action, const char *name, const Piece &piece) {
  // A row table goes up so that null rows are null there too. It never comes back.
  if (piece.isRowTable)
    action = (action & ~(copiesIn | copiesOut | ACC2CUDA_ZERO)) | ACC2CUDA_COPYIN;
  return {.name = name, .action = action, .base = piece.base, .section = piece.section};
}

/// Whether data with no mapping needs none. Managed data is sent ahead where the clause would copy.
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

Mapping &create(Region &region, const Item &item, size_t surplus = 0) {
  const Range range = item.section.range();
  const bool isResult = (item.action & ACC2CUDA_RESULT) && region.synchronous() &&
                        range.size() + keptAlignment <= Device::resultSlotBytes;
  return region.device->insert(
      allocateMapping(region, item, range, isResult ? Storage::Result : Storage::Owned, surplus));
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
  Mapping &mapping = table.overlapping(range).empty() ? create(region, item, surplus)
                                                      : merge(region, item, range, surplus);
  if (mapping.surplus != 0)
    fillSurplus(region, item.name, mapping);
  return &mapping;
}

/// The mapping for a section that is not empty, or null if it needs none.
Mapping *findOrCreate(Region &region, Item &item) {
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
    return item.action & ACC2CUDA_NO_CREATE ? nullptr : &create(region, item);
  }
  if (item.action & ACC2CUDA_NO_CREATE)
    return nullptr;
  for (const Mapping &part : overlapping)
    if (!isNew(region, part) || (item.action & ACC2CUDA_PRESENT))
      failPartlyPresent(device, item.name, range);
  return &merge(region, item, range);
}

/// Makes an item with ACC2CUDA_POINTEE stand for the whole of the mapping that it leads to. False
/// if there is none and there should be.
bool resolvePointee(Region &region, Item &item) {
  if (!item.base)
    return true;
  const Pointee pointee = findPointee(region, item.base);
  item.mapping = pointee.mapping;
  if (item.mapping)
    item.section = Section(item.mapping->host);
  return item.mapping || pointee.excused || isShared(region, item, Direction::ToDevice, false);
}

/// Gives a mapping the contents that an item asks for on entry.
void fill(Region &region, const Item &item) {
  Mapping &mapping = *item.mapping;
  const Range range = item.section.range();
  if (!isNew(region, mapping)) {
    if (item.action & ACC2CUDA_ALWAYS_IN)
      transfer(region, item, Direction::ToDevice);
    return;
  }
  if (mapping.uploaded.contains(range))
    return;
  if (item.action & copiesIn) {
    // The gaps of a strided section count as present too, so they get their values.
    Item whole = item;
    whole.section = Section(range);
    transfer(region, whole, Direction::ToDevice);
    mapping.uploaded = range;
  } else if (item.action & ACC2CUDA_ZERO) {
    region.device->backend->zero(mapping.toDevice(range.begin), range.size(), region.submit());
    // What another clause brought in wins over the zeros.
    if (mapping.structuredCount + mapping.dynamicCount > 1)
      for (const Item &other : region.items)
        if (other.mapping == &mapping && (other.action & copiesIn))
          transfer(region, other, Direction::ToDevice);
  }
}

/// Whether the copy back may bring bytes that no kernel stored, and that no clause asked for.
bool mayCopyBackOldValues(const Item &item) {
  return (item.action & ACC2CUDA_IMPLICIT) && (item.action & ACC2CUDA_COPY) == ACC2CUDA_COPY &&
         !(item.action & (ACC2CUDA_ALL_WRITTEN | ACC2CUDA_RESULT));
}

/// Has the region's end report any store to the surplus of an item's mapping.
void guardSurplus(Region &region, Item item) {
  const Mapping &mapping = *item.mapping;
  item.section = Section(Range{mapping.host.end, mapping.host.end + mapping.surplus});
  item.pointer = 0;
  ++item.mapping->structuredCount;
  keepOriginal(region, item);
  region.items.push_back(item);
}

/// Counts the item's reference, fills its mapping, and attaches its pointer.
void hold(Region &region, Lifetime lifetime, Item item, const Piece &piece) {
  const int action = item.action;
  bool counts = true;
  if (Mapping *mapping = item.mapping) {
    if (lifetime == Lifetime::Structured) {
      ++mapping->structuredCount;
    } else {
      counts = !mapping->dynamicCount || piece.isRow || !repeats(region, item);
      mapping->dynamicCount += counts ? 1 : 0;
    }
    if (!isNew(region, *mapping))
      mapping->creator = 0;
    region.hasOffsetItems |= !mapping->host.contains(item.base);
    fill(region, item);
    const bool mayOverrun = (item.action & ACC2CUDA_MAY_OVERRUN) && (item.action & copiesOut);
    if (isNew(region, *mapping) && (mayOverrun || (mayCopyBackOldValues(item) && othersMayRun())))
      keepOriginal(region, item);
    if (mayOverrun && mapping->surplus != 0)
      guardSurplus(region, item);
  }
  if (counts && (item.mapping ? attach(region, action, piece.pointer, item.mapping)
                              : attachToPointee(region, action, piece.pointer)))
    item.pointer = piece.pointer;
  region.items.push_back(item);
}

/// Whether members of a struct are present on their own, and lie as they do on the host.
bool hasMembersInRoom(PresentTable &table, Range range) {
  auto parts = table.overlapping(range);
  if (parts.empty() || parts.front().host.contains(range))
    return false;
  const std::shared_ptr<const Room> room = findRoom(table, range);
  return room && std::ranges::all_of(parts, [&](const Mapping &part) { return part.room == room; });
}

/// Whether data that no clause names must be put together from members that are present. A kernel
/// has one address for it, so they must lie on the device as they do on the host.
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

/// Uses the members that are present, and maps what lies between them until the region ends.
void enterInParts(Region &region, const Item &whole, Piece piece) {
  const Range range = whole.section.range();
  for (Address next = range.begin; next < range.end;) {
    Item item = whole;
    if (item.action & ACC2CUDA_PRESENT)
      item.action = ACC2CUDA_COPY | ACC2CUDA_IMPLICIT;
    Mapping *part = region.device->table.around(next).back();
    const bool isGap = !part || part->host.begin > next;
    const Address end =
        part ? std::min(range.end, isGap ? part->host.begin : part->host.end) : range.end;
    item.section = Section(Range{std::exchange(next, end), end});
    if (isGap && (item.action & ACC2CUDA_NO_CREATE))
      continue;
    if (!isGap && !isNew(region, *part))
      item.action &= ~(copiesIn | copiesOut);
    item.mapping = isGap ? &create(region, item) : part;
    hold(region, Lifetime::Structured, item, piece);
    piece.pointer = 0;
  }
}

} // namespace

void expectWrites(Region &region, std::set<const Mapping *> mappings) {
  for (const Item &item : region.items)
    if (!(item.action & ACC2CUDA_IMPLICIT))
      mappings.erase(item.mapping);
  for (Item &item : region.items) {
    if (item.mapping && mappings.contains(item.mapping) && isNew(region, *item.mapping) &&
        (item.action & ACC2CUDA_COPY) == ACC2CUDA_COPYIN) {
      item.action |= ACC2CUDA_COPYOUT;
      keepOriginal(region, item);
    }
  }
}

void enterPiece(Region &region, Lifetime lifetime, int action, const char *name,
                const Piece &piece) {
  Item item = makeItem(action, name, piece);
  item.undoneAtEnd = lifetime == Lifetime::Structured;
  const bool isImplicit = (action & ACC2CUDA_IMPLICIT) != 0;
  // Bounds that span more than any array here come from a subscript that wraps, and say nothing.
  if (const Range range = item.section.range(); isImplicit && !(action & ACC2CUDA_MAY_OVERRUN) &&
                                                range.size() > INT32_MAX && !isAddressable(range)) {
    item.section = {};
    item.action |= ACC2CUDA_EXACT;
  }
  if (action & ACC2CUDA_REST_OF_STRUCT) {
    if (hasMembersInRoom(region.device->table, item.section.range()))
      enterInParts(region, item, piece);
    return;
  }
  if (action & ACC2CUDA_WRITTEN_THROUGH) {
    const Mapping *mapping = item.base ? findPointee(region, item.base).mapping : nullptr;
    if (mapping && isNew(region, *mapping))
      expectWrites(region, {mapping});
    return;
  }
  if (action & ACC2CUDA_POINTEE) {
    if (!resolvePointee(region, item) && !(action & (ACC2CUDA_NO_CREATE | ACC2CUDA_IF_PRESENT)))
      failNotPresent(*region.device, name, {item.base, item.base});
  } else if (!item.section.empty()) {
    if (isImplicit && !(action & ACC2CUDA_MAY_OVERRUN) && isPresentInParts(region, item)) {
      enterInParts(region, item, piece);
      return;
    }
    item.mapping = findOrCreate(region, item);
  } else if (item.base && lifetime == Lifetime::Dynamic) {
    region.device->emptyArrays.insert(item.base);
  }
  hold(region, lifetime, item, piece);
}

void exitPiece(Region &region, int action, const char *name, const Piece &piece) {
  Device &device = *region.device;
  Item item = makeItem(action, name, piece);
  item.pointer = piece.pointer;
  if (action & ACC2CUDA_POINTEE)
    resolvePointee(region, item);
  else if (!item.section.empty())
    item.mapping = findWhole(device, name, item.section.range());

  if (Mapping *mapping = item.mapping) {
    // Only acc_unmap_data ends what acc_map_data began.
    const size_t least = mapping->storage == Storage::Borrowed ? 1 : 0;
    if (mapping->dynamicCount == 0 ||
        (mapping->structuredCount != 0 && !piece.isRow && repeats(region, item)))
      item.pointer = 0;
    else if (action & ACC2CUDA_FINALIZE)
      mapping->dynamicCount = least;
    else if (mapping->dynamicCount > least)
      --mapping->dynamicCount;
    ++mapping->structuredCount;
  } else if (!item.section.empty()) {
    if (!isShared(region, item, Direction::ToHost, item.action & copiesOut))
      item.pointer = 0;
  } else if (action & ACC2CUDA_FINALIZE) {
    device.emptyArrays.erase(item.base);
  } else {
    device.emptyArrays.extract(item.base);
  }
  // On a data clause, finalize is about the reference count and not the attachment counter.
  item.action &= ~ACC2CUDA_FINALIZE;
  region.items.push_back(item);
}

void updatePiece(Region &region, int action, const char *name, const Piece &piece) {
  if (piece.isRowTable)
    return;
  Item item = makeItem(action, name, piece);
  const Direction direction = action & ACC2CUDA_TO_HOST ? Direction::ToHost : Direction::ToDevice;
  bool found = true;
  if (action & ACC2CUDA_POINTEE) {
    found = resolvePointee(region, item);
  } else if (!item.section.empty()) {
    item.mapping = findWhole(*region.device, name, item.section.range());
    found = item.mapping || isShared(region, item, direction, true);
  }
  if (item.mapping)
    transfer(region, item, direction);
  else if (!found && !(action & ACC2CUDA_IF_PRESENT))
    failNotPresent(*region.device, name, item.section.range());
}

void undoItems(Region &region) {
  std::vector<Item> &items = region.items;
  std::erase_if(items, [](const Item &item) { return !item.undoneAtEnd; });
  std::ranges::reverse(items);

  // The item that takes a mapping's last reference is the one that deletes it.
  for (Item &item : items) {
    if (item.mapping) {
      --item.mapping->structuredCount;
      item.deletes = !item.mapping->referenced();
    }
  }
  for (const Item &item : items)
    detach(region, item.action, item.pointer);
  applyPatches(region);

  const Item *previous = nullptr;
  // The host must not go on to store what the copy would then undo.
  bool holdsHost = false;
  for (const Item &item : items) {
    if (!item.mapping || !(item.action & copiesOut) ||
        (item.mapping->referenced() && !(item.action & ACC2CUDA_ALWAYS_OUT)))
      continue;
    if (item.original)
      downloadChanges(region, item);
    else if (!previous || previous->section != item.section)
      transfer(region, item, Direction::ToHost);
    previous = item.original ? nullptr : &item;
    holdsHost |= mayCopyBackOldValues(item);
  }
  if (holdsHost && !region.synchronous())
    region.wait();
  std::vector<std::weak_ptr<const Room>> rooms;
  for (const Item &item : items) {
    if (!item.deletes)
      continue;
    if (item.mapping->room && !region.synchronous())
      rooms.emplace_back(item.mapping->room);
    region.device->erase(*item.mapping, *region.queue);
  }
  // Another queue may be the next to use the place that a member has left.
  if (std::ranges::any_of(rooms, [](const auto &room) { return !room.expired(); }))
    region.wait();
}

} // namespace acc2cuda::runtime
