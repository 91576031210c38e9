// The actions of data clauses: reference counts, and what is copied when.

#include "core/data.h"

#include "acc2cuda/requests.h"
#include "core/attach.h"
#include "core/lookup.h"
#include "core/overrun.h"
#include "core/placement.h"
#include "core/settings.h"
#include "core/transfer.h"
#include "core/unified.h"

#include <string_view>

namespace acc2cuda::runtime {
namespace {

/// Whether an earlier clause of the directive has the same item, word for word.
bool repeats(const Region &region, const Item &item) {
  return std::ranges::any_of(region.items, [&](const Item &earlier) {
    return earlier.mapping == item.mapping && earlier.section == item.section &&
           std::string_view(earlier.name) == item.name;
  });
}

Item makeItem(const Region &region, int action, const char *name, const Piece &piece) {
  if (memoryIsUnified())
    action = unifiedAction(region, action);
  // A row table goes up so that null rows are null there too. It never comes back.
  if (piece.isRowTable)
    action = (action & ~(copiesIn | copiesOut | ACC2CUDA_ZERO)) | ACC2CUDA_COPYIN;
  return {.name = name, .action = action, .base = piece.base, .section = piece.section};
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
  } else if ((item.action & ACC2CUDA_ZERO) ||
             (isRequested(ACC2CUDA_REQUEST_ZEROS) && !(item.action & ACC2CUDA_IMPLICIT))) {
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
    // With unified memory every item is copied back, though it may be constant.
    const bool mayBeUntouched =
        (memoryIsUnified() && (item.action & copiesOut) && !(item.action & ACC2CUDA_IMPLICIT)) ||
        (mayCopyBackOldValues(item) && othersMayRun());
    if (isNew(region, *mapping) && (mayOverrun || mayBeUntouched))
      keepOriginal(region, item);
    if (mayOverrun && mapping->surplus != 0)
      guardSurplus(region, item);
  }
  if (counts && (item.mapping ? attach(region, action, piece.pointer, item.mapping)
                              : attachToPointee(region, action, piece.pointer)))
    item.pointer = piece.pointer;
  region.items.push_back(item);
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
    item.mapping = isGap ? &createMapping(region, item) : part;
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
  Item item = makeItem(region, action, name, piece);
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
    if (!resolvePointee(region, item) &&
        !(item.action & (ACC2CUDA_NO_CREATE | ACC2CUDA_IF_PRESENT)))
      failNotPresent(*region.device, name, {item.base, item.base});
  } else if (!item.section.empty()) {
    if (isImplicit && !(action & ACC2CUDA_MAY_OVERRUN) && isPresentInParts(region, item)) {
      enterInParts(region, item, piece);
      return;
    }
    item.mapping = findOrCreateMapping(region, item);
  } else if (item.base && lifetime == Lifetime::Dynamic) {
    region.device->emptyArrays.insert(item.base);
  }
  hold(region, lifetime, item, piece);
}

void exitPiece(Region &region, int action, const char *name, const Piece &piece) {
  Device &device = *region.device;
  Item item = makeItem(region, action, name, piece);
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
  if (piece.isRowTable || memoryIsUnified())
    return;
  Item item = makeItem(region, action, name, piece);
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
