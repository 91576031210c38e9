// Checks what a region's translation assumes of its pointers.

#include "core/assumptions.h"

#include "core/lookup.h"
#include "core/managed_heap.h"

#include <deque>

namespace acc2cuda::runtime {
namespace {

/// What follows any qualifiers, members' owners and casts.
std::string_view lastWord(std::string_view name) {
  return name.substr(name.find_last_of(".:>)") + 1);
}

bool isListed(std::string_view names, std::string_view name) {
  return std::ranges::any_of(std::views::split(names, ' '), [&](const auto &word) {
    return std::ranges::equal(word, name) || std::ranges::equal(word, std::string_view("*"));
  });
}

/// Looks through shared memory for pointers that lead to mapped data.
class SharedScan {
public:
  SharedScan(Device &device, const std::function<std::string()> &path)
      : device(device), path(path) {}

  void run(const PointerLayout &layout, Address first, bool isArray) {
    add(layout, first, countFrom(first, layout, isArray), "");
    for (; !work.empty(); work.pop_front()) {
      const Objects objects = work.front();
      for (size_t index = 0; index < objects.count; ++index)
        for (const Slot &slot : objects.layout->slots)
          visit(objects, slot, objects.first + (index * objects.layout->size) + slot.offset);
    }
  }

private:
  struct Objects {
    const PointerLayout *layout;
    Address first;
    size_t count;
    /// What stands between the path and a slot's name.
    const char *way;
  };

  /// Only the managed heap knows how long its arrays are.
  static size_t countFrom(Address first, const PointerLayout &layout, bool isArray) {
    const Range block = managedBlockHolding(first);
    if (block.size() == 0 || layout.size == 0)
      return 1;
    return std::min((block.end - first) / layout.size, isArray ? SIZE_MAX : 1);
  }

  void add(const PointerLayout &layout, Address first, size_t count, const char *way) {
    if (seen.emplace(first, &layout).second)
      work.push_back({&layout, first, count, way});
  }

  void visit(const Objects &objects, const Slot &slot, Address at) {
    if (slot.kind == Slot::Kind::Array) {
      add(*slot.target, at, slot.count, "..");
      return;
    }
    const Address value = loadPointer(at);
    const bool isVector = slot.kind == Slot::Kind::Vector;
    if (!slot.isFollowed() || !value || (isVector && loadPointer(at + sizeof value) == value))
      return;
    const Address inside = slot.isEnd ? value - 1 : value;
    if (const Mapping *mapping = device.table.holding(inside))
      check(objects, slot, at, *mapping);
    else if (slot.target && !slot.target->slots.empty() && !slot.isEnd && isSharedMemory(value))
      add(*slot.target, value,
          isVector && slot.target->size != 0
              ? std::min((loadPointer(at + sizeof value) - value) / slot.target->size,
                         countFrom(value, *slot.target, true))
              : countFrom(value, *slot.target, slot.isIndexed),
          "..");
  }

  void check(const Objects &objects, const Slot &slot, Address at, const Mapping &mapping) const {
    std::string rest = objects.way + (slot.name.empty() ? "[]" : slot.name);
    if (!*objects.way && rest.starts_with('.'))
      rest.replace(0, 1, "->");
    fail(acc_error_not_present,
         format("'%s%s' is stored in %s memory, so it keeps its host address, but the device has a "
                "copy of what it leads to\ncopy: %s\n"
                "allocate that data in the same kind of memory and name it in no clause, or give "
                "the region a pointer variable to use",
                path().c_str(), rest.c_str(),
                backend::kindOf(at) == MemoryKind::Pinned ? "pinned" : "managed",
                describe(mapping).c_str()));
  }

  Device &device;
  const std::function<std::string()> &path;
  std::deque<Objects> work;
  std::set<std::pair<Address, const PointerLayout *>> seen;
};

} // namespace

bool isSharedMemory(Address address) {
  if (managedBlockHolding(address).size() != 0)
    return true;
  const MemoryKind kind = backend::kindOf(address);
  return kind == MemoryKind::Managed || kind == MemoryKind::Pinned;
}

void checkLoneScalars(const Region &region, const PassedPointer &pointer, const Mapping &target) {
  for (const LoneScalar &scalar : region.loneScalars)
    if (scalar.bytes.begin <= pointer.value && pointer.value <= scalar.bytes.end &&
        target.host.contains(scalar.bytes) &&
        (pointer.value != scalar.bytes.end || target.host.end == pointer.value) &&
        isListed(scalar.pointers, lastWord(pointer.name)))
      fail(acc_error_invalid_argument,
           format("'%s' leads to '%s', which the region uses both by name and as an array\n"
                  "use it in only one of those ways, or pass the address of a copy",
                  pointer.path().c_str(), scalar.name));
}

void checkStoredBounds(const Region &region, const PassedPointer &pointer, const Mapping &target) {
  if (!isOnlyInferred(region, target))
    return;
  auto own = region.storedBounds | std::views::filter([&](const StoredBounds &bounds) {
               return bounds.name == lastWord(pointer.name);
             });
  const auto fits = [&](const StoredBounds &bounds) {
    const Range used = {pointer.value + bounds.begin, pointer.value + bounds.end};
    return used.size() == 0 || target.host.contains(used);
  };
  if (own.empty() || !std::ranges::all_of(own, fits))
    fail(acc_error_partly_present,
         format("'%s' leads into the section that was inferred for '%s', and may go beyond it\n"
                "name the whole array with its length in a data clause",
                pointer.path().c_str(), target.name));
}

void checkSharedObjects(Region &region, const std::function<std::string()> &path,
                        const PointerLayout &layout, Address first, bool isArray) {
  Device &device = *region.device;
  if (device.table.size() == 0 || layout.slots.empty())
    return;
  // Reading managed memory takes its pages from a GPU, which is too slow for every launch.
  constexpr size_t mostRemembered = 1 << 16;
  if (device.scannedObjects.size() == mostRemembered)
    device.scannedObjects.clear();
  if (device.properties.emulated || device.scannedObjects.emplace(first, &layout).second)
    SharedScan(device, path).run(layout, first, isArray);
}

} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

void acc2cuda_lone_scalar(acc2cuda_region *region, const char *name, const volatile void *scalar,
                          acc2cuda_size bytes, const char *pointers) {
  if (region->on_device)
    region->state->loneScalars.push_back({name, rangeOf(scalar, bytes), pointers});
}

void acc2cuda_stored_bounds(acc2cuda_region *region, const char *name, acc2cuda_int start,
                            acc2cuda_int length, acc2cuda_size stride) {
  if (region->on_device)
    region->state->storedBounds.push_back({name, static_cast<Address>(start) * stride,
                                           static_cast<Address>(start + length) * stride});
}

void acc2cuda_require_within(acc2cuda_region *region, const char *name, acc2cuda_int start,
                             acc2cuda_int length, acc2cuda_int first, acc2cuda_int count) {
  if (region->on_device && count > 0 && (first < start || first + count > start + length))
    fail(acc_error_invalid_data_section,
         format(
             "each private copy holds only '%s', which is [%lld:%lld], and the loop uses "
             "[%lld:%lld]\nwiden the section, or reach the other elements through another pointer",
             name, start, length, first, count));
}
