// Allocates device memory, and finds the area that an address is in.

#include "check/areas.h"

#include "check/mirrors.h"
#include "core/region.h"
#include "emulator/observer.h"

#include <string_view>
#include <sys/mman.h>

namespace acc2cuda::check {
namespace {

constexpr size_t arenaBytes = 128 * KiB * MiB;
constexpr size_t widestGap = 256 * MiB;
/// A multiple of every system's page size.
constexpr size_t narrowestGap = 64 * KiB;
constexpr size_t mostGraves = 1024;

} // namespace

Area::Area(Kind kind, Range range)
    : kind(kind), range(range), origin(range.begin), pages(range.size() / pageBytes + 1) {}

void Area::refine(size_t number, int shift) {
  Page &page = pages[number];
  const size_t bytes = std::min(pageBytes, range.end - origin - number * pageBytes);
  std::vector<Cell> cells(((bytes - 1) >> shift) + 1);
  if (!page.cells.empty())
    for (size_t i = 0; i < cells.size(); ++i)
      cells[i] = page.cells[i >> (page.shift - shift)];
  page = {std::move(cells), shift};
}

Mirror *Area::mirrorAt(Address address) const {
  for (Mirror *mirror : mirrors)
    if (address - mirror->device < mirror->host.size())
      return mirror;
  return nullptr;
}

std::string Area::nameAt(Address address) const {
  if (const Mirror *mirror = mirrorAt(address))
    return mirror->describe();
  if (kind == Kind::Managed)
    return "managed memory";
  return std::string_view(site.directive) == "acc_malloc" ? "memory from " + describe(site)
                                                          : "a private variable";
}

std::string Area::elementAt(Range bytes) const {
  const Mirror *mirror = mirrorAt(std::clamp(bytes.begin, range.begin, range.end - 1));
  const Address first = mirror ? mirror->toDevice(mirror->base) : range.begin;
  return bytes == range && first == range.begin ? "" : describeElement(first, bytes);
}

bool Area::isPoisoned(Range bytes) const {
  for (Address at = bytes.begin; at < bytes.end; ++at) {
    const unsigned expected = kind == Kind::Shared ? ~0U : emulator::poisonPattern >> at % 4 * 8;
    if (*static_cast<const uint8_t *>(pointerTo(at)) != static_cast<uint8_t>(expected))
      return false;
  }
  return kind != Kind::Managed;
}

Areas::Index::iterator Areas::firstOverlapping(Range range) {
  const auto found = areas.upper_bound(range.begin);
  return found != areas.end() && found->second.range.begin < range.end ? found : areas.end();
}

Area *Areas::holding(Address address) {
  Area *&remembered = recent[(address >> 16 ^ address >> 24) % recent.size()];
  if (remembered && remembered->range.contains(address))
    return remembered;
  const auto found = firstOverlapping({address, address + 1});
  return found == areas.end() ? nullptr : remembered = &found->second;
}

Area &Areas::add(Area::Kind kind, Range range) {
  for (Index::iterator old; (old = firstOverlapping(range)) != areas.end(); recent = {})
    areas.erase(old);
  recentlyLent = {};
  Area &area = areas.try_emplace(range.end, kind, range).first->second;
  if (thisThread.innermost)
    area.site = thisThread.innermost->site;
  return area;
}

// Addresses are reused as late as can be, so that a pointer to released memory leads nowhere.
Address Areas::allocate(size_t bytes) {
  if (arena.size() == 0) {
    void *memory = mmap(nullptr, arenaBytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
      fail(acc_error_out_of_memory, "-acc-check needs 128 GiB of address space, though little of "
                                    "it is used; raise `ulimit -v`");
    arena = rangeOf(memory, arenaBytes);
    unused = arena.begin + widestGap;
  }
  const size_t gap = std::clamp(4 * bytes, narrowestGap, widestGap);
  for (int laps = 0; laps < 2;) {
    const Address begin = roundUp(unused + gap, narrowestGap);
    if (begin + bytes + widestGap > arena.end) {
      unused = arena.begin + widestGap;
      graves.clear();
      ++laps;
    } else if (const auto taken = firstOverlapping({unused, begin + bytes + gap});
               taken != areas.end()) {
      unused = taken->first;
    } else {
      unused = begin + bytes + gap;
      return add(Area::Kind::Device, {begin, begin + bytes}).range.begin;
    }
  }
  return 0;
}

void Areas::skipPadding(Address first) {
  if (Area *area = holding(first))
    area->range.begin = first;
}

void Areas::release(Address memory) {
  const auto found = areas.upper_bound(memory);
  const Area &area = found->second;
  if (!graveAt(area.range.begin))
    bury({area.range, area.nameAt(area.range.begin),
          thisThread.innermost ? thisThread.innermost->site : Site{}});
  madvise(pointerTo(memory), roundUp(area.range.end - memory, narrowestGap), MADV_DONTNEED);
  recent = {};
  areas.erase(found);
}

Area *Areas::nearest(Address address) {
  Area *best = nullptr;
  size_t least = SIZE_MAX;
  for (Area &area : std::views::values(areas)) {
    if (area.kind != Area::Kind::Device)
      continue;
    // The elements before a section are the array's, however far away.
    Address first = area.range.begin;
    for (const Mirror *mirror : area.mirrors)
      first = std::min(first, mirror->toDevice(mirror->base));
    const size_t distance =
        address < first ? first - address : std::max(address, area.range.end) - area.range.end;
    if (distance < least) {
      best = &area;
      least = distance;
    }
  }
  return best;
}

const Areas::Grave *Areas::graveAt(Address address) const {
  const auto found = std::ranges::find_if(
      graves, [&](const Grave &grave) { return grave.range.contains(address); });
  return found == graves.end() ? nullptr : &*found;
}

void Areas::bury(Grave grave) {
  graves.push_front(std::move(grave));
  if (graves.size() > mostGraves)
    graves.pop_back();
}

void Areas::lend(Range range) {
  for (auto old = lent.upper_bound(range.begin); old != lent.end() && old->second < range.end;) {
    range = range.hull({old->second, old->first});
    old = lent.erase(old);
  }
  lent[range.end] = range.begin;
}

bool Areas::isLent(Address address) {
  if (recentlyLent.contains(address))
    return true;
  const auto found = lent.upper_bound(address);
  if (found == lent.end() || address < found->second)
    return false;
  // Shared memory lies among the thread's variables, which are lent as a whole.
  const Range range = {found->second, found->first};
  if (firstOverlapping(range) == areas.end())
    recentlyLent = range;
  else if (holding(address))
    return false;
  return true;
}

} // namespace acc2cuda::check
