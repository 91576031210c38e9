// Gives device addresses to the pointers that kernels load from memory.
//
// In a mapping, such a pointer is attached with no count, and stays so: a launch that finds it
// right moves nothing, and no queue's kernel has it taken away by the end of another's.

#include "core/assumptions.h"
#include "core/attach.h"
#include "core/comparison.h"
#include "core/data.h"
#include "core/lookup.h"
#include "core/overrun.h"
#include "core/pointer_copies.h"
#include "core/pointer_table.h"
#include "core/poison.h"
#include "core/polymorphism.h"
#include "core/rows.h"
#include "core/transfer.h"

#include <deque>
#include <optional>

namespace acc2cuda::runtime {
namespace {

/// From this many on, what an array's elements lead to is not looked at again until it changes.
constexpr size_t many = 16;

/// Where the kernels get some objects from.
enum class Source : uint8_t {
  /// Their mapping.
  Mapped,
  /// These very bytes, which are ours to change.
  Copy,
  /// Arguments that are translated apart. Only what they lead to matters.
  Argument
};

struct Objects {
  const PointerLayout *layout = nullptr;
  Address first = 0;
  size_t count = 1;
  Source source = Source::Mapped;
  /// The way here, for a message.
  const Objects *parent = nullptr;
  const Slot *through = nullptr;
  /// The remembered array that these are, or lie beneath.
  FollowedArray *array = nullptr;

  Range range() const { return {first, first + (count * layout->size)}; }
};

class Follower {
public:
  Follower(Region &region, int action, const char *name)
      : region(region), table(region.device->table), action(action), name(name) {}

  void run(const Objects &root) {
    pointers.followEarlierChanges();
    // A pointer may lead into a vector that is mapped only later.
    for (int pass = 0; pass < 2 && (pass == 0 || (hasMapped && hasMissed)); ++pass) {
      work = {root};
      seen.clear();
      // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
      for (size_t next = 0; next < work.size(); ++next)
        visit(work[next]);
    }
    if (!written.empty())
      expectWrites(region, written);
    pointers.announceChanges();
  }

private:
  /// What is known while the slots of some objects are visited.
  struct Visit {
    const Objects &objects;
    /// The mappings that the present object's pointers lead into, and whether any leads to none.
    std::vector<Mapping *> siblings;
    bool hasAbsentSibling = false;
  };

  /// What a pointer of the host's comes to.
  struct Target {
    Mapping *mapping = nullptr;
    /// Nothing if the data is absent.
    std::optional<Address> onDevice;
  };

  std::string pathTo(const Objects &objects, const Slot &slot) const {
    constexpr size_t mostSteps = 6;
    std::string path = slot.name;
    const Objects *each = &objects;
    for (size_t steps = 0; each->parent && steps < mostSteps; each = each->parent, ++steps) {
      const Slot &step = *each->through;
      if (step.kind != Slot::Kind::Pointer || step.isIndexed)
        path.insert(0, "[]");
      else if (path.starts_with('.'))
        path.replace(0, 1, "->");
      path.insert(0, step.name);
    }
    if (each->parent)
      return name + ("..." + path);
    return std::string_view(name) == "this" ? "this->" + path.erase(0, 1) : name + path;
  }

  /// Adds the parts of an array that are present. `start` is the address of one of its elements.
  void addElements(const Objects &parent, const Slot &slot, Address start, Range within) {
    const size_t size = slot.target->size;
    for (Mapping &mapping : table.overlapping(within)) {
      const Address begin = std::max(within.begin, mapping.host.begin);
      const Address end = std::min(within.end, mapping.host.end);
      const Address first = begin <= start ? start - ((start - begin) / size * size)
                                           : start + roundUp(begin - start, size);
      if (first + size <= end && seen.emplace(first, slot.target).second)
        add({slot.target, first, (end - first) / size, Source::Mapped, &parent, &slot,
             parent.array},
            mapping);
    }
  }

  void add(Objects objects, Mapping &mapping) {
    if (objects.count >= many && !objects.array && !isNew(region, mapping) && !region.comparison &&
        !(action & ACC2CUDA_IF_PRESENT)) {
      objects.array = &mapping.followedArrays[{objects.first, objects.layout}];
      if (objects.array->version == table.version() && !hasMapped) {
        if (objects.array->needsWait)
          region.shareMemory();
        return;
      }
      *objects.array = {table.version()};
    }
    mapping.isWatched |= objects.array != nullptr;
    work.push_back(objects);
  }

  /// Goes on to what a pointer leads to, which is all of `within` if it is indexed.
  void enter(const Objects &from, const Slot &slot, Address value, Mapping &target, Range within) {
    target.isWatched |= from.array != nullptr;
    if (region.comparison)
      region.comparison->reach(target);
    if (slot.isWritten && (action & ACC2CUDA_COPYOUT) && isNew(region, target))
      written.insert(&target);
    if (!slot.target || slot.target->slots.empty() || slot.target->size == 0)
      return;
    if (slot.hasLength() || slot.isIndexed)
      addElements(from, slot, value, within);
    else if (seen.emplace(value, slot.target).second)
      add({slot.target, value, 1, Source::Mapped, &from, &slot, from.array}, target);
  }

  Mapping *map(int how, const Slot &slot, Range range) {
    const char *const own = slot.name.empty() ? name : slot.name.c_str() + 1;
    const size_t before = region.items.size();
    enterPiece(region, Lifetime::Structured, how | ACC2CUDA_IMPLICIT, own,
               {.base = range.begin, .section = Section(range)});
    hasMapped |= region.items.size() != before;
    return findPointee(*region.device, range.begin).mapping;
  }

  Mapping *mappingFor(Visit &visit, const Slot &slot, Address value) {
    Mapping *ended = table.holding(value - 1);
    if (ended && (slot.isEnd || (slot.kind == Slot::Kind::Bound &&
                                 std::ranges::count(visit.siblings, ended) != 0)))
      return ended;
    Pointee pointee = findPointee(*region.device, value);
    if (pointee.rival)
      pointee = findPointee(region, value);
    // One struct that is there for another pointer's sake is not the array that this one needs.
    if (pointee.mapping && pointee.mapping->isOneObject && slot.isIndexed &&
        (!slot.target || slot.target->slots.empty()))
      return nullptr;
    return pointee.mapping || slot.kind == Slot::Kind::Pointer ? pointee.mapping : ended;
  }

  void meetDevicePointer(const Visit &visit, const Slot &slot) const {
    if (region.comparison && slot.isFollowed())
      region.comparison->meetDevicePointer(pathTo(visit.objects, slot).c_str());
  }

  /// Data that is not present may still be of use as it is.
  std::optional<Address> asItIs(const Visit &visit, Address value) {
    const MemoryKind kind = backend::kindOf(value);
    if (kind == MemoryKind::Pageable)
      return std::nullopt;
    if (kind != MemoryKind::Device)
      needWait(visit.objects);
    return value;
  }

  void needWait(const Objects &objects) {
    region.shareMemory();
    if (objects.array)
      objects.array->needsWait = true;
  }

  Target resolve(Visit &visit, const Slot &slot, Address value) {
    if (!value)
      return {nullptr, 0};
    Mapping *mapping = mappingFor(visit, slot, value);
    const Range object = {value, value + (slot.isOne ? slot.target->size : 0)};
    if (mapping && !mapping->host.contains(object) && slot.isOne)
      map(ACC2CUDA_REST_OF_STRUCT | (slot.isWritten ? ACC2CUDA_COPY : ACC2CUDA_COPYIN), slot,
          object);
    if (!mapping) {
      if (const std::optional<Address> same = asItIs(visit, value)) {
        meetDevicePointer(visit, slot);
        return {nullptr, same};
      }
      if (!slot.isOne || !isAddressable(object))
        return {};
      mapping = map(ACC2CUDA_COPYIN | ACC2CUDA_STRUCT, slot, object);
      if (!mapping)
        return {};
      mapping->isOneObject = mapping->host == object;
    }
    return {mapping, mapping->toDevice(value)};
  }

  Target resolveVector(Visit &visit, const Slot &slot, Range elements) {
    if (elements.begin >= elements.end)
      return {nullptr, elements.begin};
    Mapping *mapping = table.holding(elements);
    if (!mapping) {
      if (const std::optional<Address> same = asItIs(visit, elements.begin))
        return {nullptr, same};
      const bool brings = !slot.isUnseen && !(action & ACC2CUDA_PRESENT) && isAddressable(elements);
      mapping = brings
                    ? map(slot.isWritten ? action & ACC2CUDA_COPY : ACC2CUDA_COPYIN, slot, elements)
                    : findPointee(*region.device, elements.begin).mapping;
    }
    return mapping ? Target{mapping, mapping->toDevice(elements.begin)} : Target{};
  }

  /// What kernels get for a pointer whose data is absent, if they must not have the host's value.
  std::optional<Address> inPlaceOf(Visit &visit, const Slot &slot, Address value) {
    hasMissed = true;
    if (visit.objects.array)
      table.watchFor(value);
    const bool isBound = slot.kind == Slot::Kind::Bound;
    if ((action & ACC2CUDA_IF_PRESENT) || visit.objects.source == Source::Argument ||
        !(slot.isFollowed() || (isBound && visit.hasAbsentSibling)) ||
        !isAddressable({value - (isBound ? 1 : 0), value + (isBound ? 0 : 1)}))
      return std::nullopt;
    visit.hasAbsentSibling = true;
    if (!region.device->emptyArrays.contains(value)) {
      needWait(visit.objects);
      if (slot.isFollowed() && named.insert(&slot).second)
        notePoison(region, pathTo(visit.objects, slot));
    }
    return poisoned(value);
  }

  /// Goes on from an address that is the device's already.
  void enterOnDevice(Visit &visit, const Slot &slot, Address value) {
    if (visit.objects.source != Source::Mapped)
      meetDevicePointer(visit, slot);
    if (Mapping *target = table.holdingDevice(value); target && slot.isFollowed())
      enter(visit.objects, slot, target->toHost(value), *target, target->host);
  }

  void set(const Visit &visit, Address at, Address host, Address onDevice, bool isAssigned) {
    if (visit.objects.source == Source::Copy)
      std::memcpy(pointerTo(at), &onDevice, sizeof onDevice);
    if (Mapping *holder = holderOf(visit, at))
      pointers.set(*holder, at, host, onDevice, isAssigned);
  }

  /// The host's value that a slot stands for, or nothing if it is the device's own affair.
  std::optional<Address> hostValue(Visit &visit, const Slot &slot, Address at) {
    if (visit.objects.source != Source::Mapped) {
      if (!table.holdingDevice(loadPointer(at)))
        return loadPointer(at);
      enterOnDevice(visit, slot, loadPointer(at));
      return std::nullopt;
    }
    Mapping *holder = table.holding(Range{at, at + sizeof(Address)});
    if (!holder)
      return std::nullopt;
    if (const auto known = holder->attachments.find(at); known != holder->attachments.end()) {
      const Attachment &attachment = known->second;
      if (attachment.count == 0)
        return loadPointer(at);
      // The host may have swapped two attached pointers, unless kernels see to that themselves.
      const Address value = slot.isAssigned ? attachment.hostValue : loadPointer(at);
      const Pointee now = findPointee(*region.device, value);
      if ((now.mapping && !now.rival && !slot.isEnd &&
           (slot.isFollowed() || value != attachment.hostValue)) ||
          attachment.deviceValue == value)
        return value;
      enterOnDevice(visit, slot, attachment.deviceValue);
      return std::nullopt;
    }
    if (isNew(region, *holder))
      return loadPointer(at);
    const Address onDevice = pointers.valueOnDevice(*holder, at, visit.objects.range());
    const bool isKernels = holder->hasKernelsPointers && onDevice != loadPointer(at) &&
                           !table.holding(loadPointer(at));
    if (!onDevice || !(isKernels || table.holdingDevice(onDevice) || asItIs(visit, onDevice)))
      return loadPointer(at);
    enterOnDevice(visit, slot, onDevice);
    return std::nullopt;
  }

  Mapping *holderOf(const Visit &visit, Address at) const {
    return visit.objects.source == Source::Mapped ? table.holding(at) : nullptr;
  }

  /// Whether the device's copy of a pointer is known to differ from the host's, and is not
  /// attached.
  bool differsOnDevice(const Visit &visit, Address at) const {
    const Mapping *holder = holderOf(visit, at);
    if (!holder)
      return false;
    const auto known = holder->seenPointers.find(at);
    return known != holder->seenPointers.end() && known->second != loadPointer(at);
  }

  void checkAssumptions(const Objects &objects, const Slot &slot, Address value,
                        const Target &target) const {
    const auto path = [&] { return pathTo(objects, slot); };
    if (!target.mapping) {
      if (slot.target && !slot.target->slots.empty() && !slot.isEnd && value &&
          target.onDevice == value && isSharedMemory(value))
        checkSharedObjects(region, path, *slot.target, value, slot.isIndexed || slot.hasLength());
      return;
    }
    const bool isRoot = slot.name.empty() && !objects.parent;
    if (!slot.isIndexed || (isRoot && objects.source == Source::Argument))
      return;
    const PassedPointer pointer = {isRoot ? name : slot.name.c_str(), path, value};
    checkLoneScalars(region, pointer, *target.mapping);
    checkStoredBounds(region, pointer, *target.mapping);
  }

  static Range elementsOf(const Slot &slot, Address at, Address first) {
    if (slot.kind != Slot::Kind::Counted)
      return {first, slot.kind == Slot::Kind::Vector ? loadPointer(at + sizeof(Address)) : 0};
    const size_t count = loadPointer(at + slot.countOffset) + (slot.isTerminated ? 1 : 0);
    return {first, first + (count * slot.elementBytes)};
  }

  /// A pointer to a base class as one to its whole object, and how far before the base that begins.
  std::pair<const Slot &, size_t> asWhole(const Visit &visit, const Slot &slot, Address base) {
    if (!slot.isOne || slot.target->classes.empty() || !base ||
        backend::kindOf(base) != MemoryKind::Pageable || !isAddressable({base, base + sizeof base}))
      return {slot, 0};
    const std::optional<DynamicType> type = dynamicTypeOf(loadPointer(base));
    const auto heir = std::ranges::find(slot.target->classes, type ? type->name : "?", &Slot::name);
    // A kernel that asks such an object for more than its base has is stopped.
    if (heir == slot.target->classes.end())
      return {slot, 0};
    const Mapping *present = table.holding(base);
    const Address first = base + type->offsetToTop;
    if (present && !present->host.contains({first, first + heir->target->size}))
      fail(acc_error_partly_present,
           format("'%s' leads to an object of %s, of which only a base is present\n"
                  "name it in a clause by its own class, or in none",
                  pathTo(visit.objects, slot).c_str(), describeClass(loadPointer(base)).c_str()));
    Slot &whole = wholes.try_emplace({&slot, heir->target}, slot).first->second;
    whole.target = heir->target;
    return {whole, base - first};
  }

  void visitPointer(Visit &visit, const Slot &declared, Address at) {
    const std::optional<Address> value = hostValue(visit, declared, at);
    if (!value)
      return;
    const auto [slot, before] = asWhole(visit, declared, *value);
    const bool isVector = slot.kind == Slot::Kind::Vector;
    const Range elements = elementsOf(slot, at, *value);
    Target target = slot.hasLength() ? resolveVector(visit, slot, elements)
                                     : resolve(visit, slot, *value - before);
    if (target.onDevice)
      *target.onDevice += before;
    if (!target.onDevice.value_or(0) && differsOnDevice(visit, at))
      return;
    if (!target.onDevice)
      target.onDevice = inPlaceOf(visit, slot, *value);
    if (!target.onDevice) {
      const Mapping *holder = holderOf(visit, at);
      if (!holder || !holder->attachments.contains(at) || (action & ACC2CUDA_IF_PRESENT) ||
          isPoisoned(holder->attachments.at(at).deviceValue))
        return;
      target.onDevice = value; // What it was attached to has gone.
    }
    set(visit, at, *value, *target.onDevice, slot.isAssigned);
    for (size_t word = 1; isVector && word < 3; ++word) {
      const Address next = at + (word * sizeof(Address));
      set(visit, next, loadPointer(next), *target.onDevice + (loadPointer(next) - *value), false);
    }
    if (slot.isFollowed())
      checkAssumptions(visit.objects, slot, *value, target);
    if (!target.mapping)
      return;
    target.mapping->isFollowed = true;
    target.mapping->isWatched |= visit.objects.array != nullptr;
    if (!slot.isFollowed())
      return;
    visit.siblings.push_back(target.mapping);
    enter(visit.objects, slot, *value - before, *target.mapping,
          slot.hasLength() ? elements : target.mapping->host);
  }

  void visitArray(const Objects &objects, const Slot &slot, Address at) {
    const size_t size = slot.target->size;
    if (objects.source != Source::Mapped)
      work.push_back({slot.target, at, slot.count, objects.source, &objects, &slot});
    else if (slot.count != 0)
      addElements(objects, slot, at, {at, at + (slot.count * size)});
    else if (const Mapping *mapping = findPointee(*region.device, at).mapping)
      addElements(objects, slot, at, {at, mapping->host.end});
  }

  /// Rows that hold pointers in their turn are left to a clause.
  void bringRows(const Objects &objects) {
    const std::vector<Slot> &slots = objects.layout->slots;
    if (region.storedBounds.empty() || objects.source != Source::Mapped || slots.size() != 1 ||
        (action & (ACC2CUDA_PRESENT | ACC2CUDA_IF_PRESENT)))
      return;
    const Slot &row = slots.front();
    if (row.kind == Slot::Kind::Pointer && row.name.empty() && row.isIndexed && !row.isEnd &&
        (!row.target || row.target->slots.empty()))
      hasMapped |= mapAbsentRows(region, row.isWritten ? action & ACC2CUDA_COPY : ACC2CUDA_COPYIN,
                                 name, objects.range());
  }

  void visit(const Objects &objects) {
    bringRows(objects);
    Visit state = {objects};
    for (size_t index = 0; index < objects.count; ++index) {
      state.siblings.clear();
      state.hasAbsentSibling = false;
      for (const Slot &slot : objects.layout->slots) {
        const Address at = objects.first + (index * objects.layout->size) + slot.offset;
        if (slot.kind == Slot::Kind::Array)
          visitArray(objects, slot, at);
        else if (slot.kind != Slot::Kind::Unread)
          visitPointer(state, slot, at);
        if (Mapping *holder = slot.isAssigned ? holderOf(state, at) : nullptr) {
          holder->hasKernelsPointers = true;
          if (slot.kind == Slot::Kind::Unread)
            holder->seenPointers.erase(at);
        }
      }
    }
    pointers.flush(objects.range());
  }

  Region &region;
  PresentTable &table;
  const int action;
  const char *const name;
  PointerCopies pointers{region};

  std::deque<Objects> work;
  std::set<std::pair<Address, const PointerLayout *>> seen;
  std::set<const Slot *> named;
  std::map<std::pair<const Slot *, const PointerLayout *>, Slot> wholes;
  std::set<const Mapping *> written;
  bool hasMapped = false;
  bool hasMissed = false;
};

void follow(acc2cuda_region *handle, int action, const char *name, Address object,
            const char *table, Source source) {
  if (!handle->on_device || !*table)
    return;
  Region &region = *handle->state;
  const PointerLayout &layout = readPointerTable(table);
  const std::scoped_lock lock(region.device->mutex);
  if (source == Source::Mapped && !layout.classes.empty()) {
    const PointerLayout reference = {sizeof object,
                                     {{.kind = Slot::Kind::Pointer,
                                       .isOne = true,
                                       .isWritten = layout.classes.front().isWritten,
                                       .target = &layout}}};
    Follower(region, action, name).run({&reference, addressOf(&object), 1, Source::Argument});
    return;
  }
  const bool isAbsent = layout.size != 0 && !findPointee(*region.device, object).mapping &&
                        region.device->table.overlapping({object, object + layout.size}).empty();
  if (source == Source::Mapped && isAbsent) {
    // Nothing changes in an object that kernels use where it lies.
    const MemoryKind kind = backend::kindOf(object);
    if (kind == MemoryKind::Managed || kind == MemoryKind::Pinned)
      checkSharedObjects(region, [&] { return name; }, layout, object, false);
    if (kind != MemoryKind::Pageable)
      return;
    source = Source::Argument;
  }
  Follower(region, action, name).run({&layout, object, 1, source});
}

} // namespace
} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

void acc2cuda_follow(acc2cuda_region *region, int action, const char *name,
                     const volatile void *object, const char *table) {
  const Address address = addressOf(object);
  if (action & ACC2CUDA_POINTEE)
    follow(region, action, name, addressOf(&address), table, Source::Argument);
  else
    follow(region, action, name, address, table, Source::Mapped);
}

void *acc2cuda_follow_in_copy(acc2cuda_region *region, int action, const char *name, void *copy,
                              const char *table) {
  follow(region, action, name, addressOf(copy), table, Source::Copy);
  return copy;
}

void *acc2cuda_temporary_with_pointers(acc2cuda_region *region, int action, const char *name,
                                       const volatile void *initial, acc2cuda_size bytes,
                                       const char *table) {
  std::vector<std::byte> copy(bytes);
  std::ranges::copy_n(static_cast<const std::byte *>(pointerTo(addressOf(initial))),
                      static_cast<ptrdiff_t>(bytes), copy.begin());
  const PointerLayout *layout = *table ? &readPointerTable(table) : nullptr;
  if (layout && (action & ACC2CUDA_POINTEE))
    layout = layout->slots.front().target;
  if (layout && layout->size != 0) {
    const std::scoped_lock lock(region->state->device->mutex);
    Follower(*region->state, action, name)
        .run({layout, addressOf(copy.data()), bytes / layout->size, Source::Copy});
  }
  return acc2cuda_temporary(region, copy.data(), bytes);
}

void *acc2cuda_map_with_pointers(acc2cuda_region *region, int action, const char *name,
                                 const volatile void *object, const void *translated,
                                 acc2cuda_size bytes) {
  acc2cuda_map(region, action | ACC2CUDA_IMPLICIT, name, object, nullptr, 1,
               acc2cuda_span(0, 1, bytes));
  Region &state = *region->state;
  const std::scoped_lock lock(state.device->mutex);
  const Range range = rangeOf(object, bytes);
  Mapping *holder = state.device->table.holding(range);
  if (!holder)
    return acc2cuda_temporary(region, translated, bytes);
  for (size_t offset = 0; offset + sizeof(Address) <= bytes; offset += sizeof(Address)) {
    const Address onHost = loadPointer(range.begin + offset);
    const Address onDevice = loadPointer(addressOf(translated) + offset);
    if (onDevice != onHost)
      pointAt(state, *holder, range.begin + offset, onHost, onDevice);
  }
  applyPatches(state);
  return pointerTo(holder->toDevice(range.begin));
}
