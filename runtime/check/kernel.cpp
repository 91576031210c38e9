// Finds conflicts between threads, and reads of what nothing has written.

#include "check/kernel.h"

#include "acc2cuda/device/emulator.h"
#include "check/strays.h"
#include "core/managed_heap.h"

#include <ranges>

namespace acc2cuda::check {
namespace {

constexpr unsigned warpSize = 32;

void reportUnwritten(const Area &area, const Touch &touch, const Work &work) {
  const Mirror *mirror = area.mirrorAt(touch.bytes.begin);
  const std::string element = area.elementAt(touch.bytes);
  std::string remedy = "give it a value before it is read, or name it in 'firstprivate'";
  if (mirror)
    remedy = "name it in 'copyin(" + mirror->section() + ")' or 'copy(" + mirror->section() +
             ")' there, or put '#pragma acc update device(" + mirror->section() +
             ")' before the region";
  else if (area.kind == Area::Kind::Device && !area.site.file)
    remedy = "fill it first, in a region or with acc_memcpy_to_device";
  report(placeOf(callsAt(touch.code)),
         "a kernel read " + area.nameAt(touch.bytes.begin) +
             ", which nothing has written on the device",
         {(element.empty() ? "" : element + ", ") + "in " + work.describe(),
          mirror ? "it was mapped by " + describe(mirror->site) : "", remedy});
}

} // namespace

void reportQueuesConflict(const Work &work, const Work &other, const Area &area,
                          const Touch &touch) {
  const bool isKernel = touch.code != 0;
  if (!isNews(Mistake::QueuesConflict, isKernel ? touch.code : work.site.line))
    return;
  report(isKernel ? placeOf(callsAt(touch.code)) : placeOf(work.site),
         format("a %s %s %s while another queue may still be using it",
                isKernel ? "kernel" : "transfer", touch.verb(),
                area.nameAt(touch.bytes.begin).c_str()),
         {"nothing makes it wait for " + other.describe(),
          format("put '#pragma acc wait(%d)%s' before ", other.queue,
                 work.queue == acc_async_sync ? "" : format(" async(%d)", work.queue).c_str()) +
              (work.site.directive == std::string("data") ? "the end of " : "") +
              describe(work.site)});
}

void KernelWatch::resume() {
  const emulator::Position &at = emulator::position;
  thread = at.thread[0] + at.shape.block[0] * (at.thread[1] + at.shape.block[1] * at.thread[2]);
  if (std::exchange(blockSerial, at.serial) == at.serial)
    return;
  blockStart = blockMetAt = queues.tick();
  followsBlocks = false;
  for (auto &meetings : warpMeetings)
    meetings.clear();
}

void KernelWatch::pause() { settle(); }

void KernelWatch::warpMet(unsigned warp, unsigned mask) {
  auto &meetings = warpMeetings[warp];
  std::erase_if(meetings, [&](const auto &meeting) { return (meeting.first & ~mask) == 0; });
  meetings.emplace_back(mask, queues.tick());
}

bool KernelWatch::isConcurrent(const Access &earlier) const {
  if (earlier.time < blockStart)
    return earlier.time >= queues.current().start && !followsBlocks;
  if (earlier.time < blockMetAt || earlier.thread == thread)
    return false;
  if (earlier.thread / warpSize != thread / warpSize)
    return true;
  const unsigned both = 1U << earlier.thread % warpSize | 1U << thread % warpSize;
  return std::ranges::none_of(warpMeetings[thread / warpSize], [&](const auto &meeting) {
    return (meeting.first & both) == both && earlier.time < meeting.second;
  });
}

Access KernelWatch::accessFor(const Touch &touch) const {
  return {.time = queues.now(), .code = touch.code, .thread = thread, .atomic = touch.atomic};
}

void KernelWatch::judge(Area &area, const Touch &touch, const Access &earlier, Pattern pattern) {
  if (touch.atomic && earlier.atomic)
    return;
  if (const Work *other = queues.mayRace() ? queues.racing(earlier.time) : nullptr)
    reportQueuesConflict(queues.current(), *other, area, touch);
  if (!isConcurrent(earlier))
    return;
  const auto [entry, isNew] = conflicts.try_emplace(area.range.begin);
  Conflict &conflict = entry->second;
  conflict.hasOneAddress &= isNew || conflict.address == touch.bytes.begin;
  if (!isNew && pattern <= conflict.pattern)
    return;
  const Mirror *mirror = area.mirrorAt(touch.bytes.begin);
  conflict.pattern = pattern;
  conflict.calls = callsAt(touch.code);
  conflict.otherCode = earlier.code;
  conflict.name = area.nameAt(touch.bytes.begin);
  conflict.element = area.elementAt(touch.bytes);
  conflict.address = touch.bytes.begin;
  conflict.section = mirror ? mirror->section() : "...";
}

/// Null where there is nothing more to check.
Area *KernelWatch::areaOf(const Touch &touch) {
  const Address address = touch.bytes.begin;
  if (address - addressOf(&emulator::position) < sizeof emulator::position ||
      (!areas.isInArena(address) && areas.isLent(address)))
    return nullptr;
  Area *area = areas.holding(address);
  if (area && touch.bytes.end <= area->range.end)
    return area;
  settle();
  if (areas.isInArena(address)) {
    reportOutOfBounds(areas, touch, queues.current());
    return nullptr;
  }
  if (const Range block = managedBlockHolding(address); block.contains(touch.bytes)) {
    Mirrors::watch(block, 1);
    return &areas.add(Area::Kind::Managed, block);
  }
  if (!area)
    checkHostAddress(areas, mirrors, touch, queues.current());
  return nullptr;
}

void KernelWatch::read(Area &area, const Touch &touch) {
  bool written = false;
  area.forEachCell(touch.bytes, [&](Cell &cell, Range /*bytes*/) {
    written |= cell.write.time != 0;
    if (cell.write.changed)
      judge(area, touch, cell.write, Pattern::Dependence);
    if (!isConcurrent(cell.read) || (cell.read.atomic && !touch.atomic))
      cell.read = accessFor(touch);
    cell.lastReader = threadIdentity();
  });
  // Part of a struct may be padding, and a library may have written device memory unseen.
  if (!written && area.isPoisoned(touch.bytes)) {
    if (isNews(Mistake::Unwritten, touch.code))
      reportUnwritten(area, touch, queues.current());
  } else if (Mirror *mirror = area.mirrorAt(touch.bytes.begin)) {
    mirrors.onDevice(*mirror, touch);
  }
}

void KernelWatch::settle() {
  Area *area = std::exchange(pending.area, nullptr);
  if (!area)
    return;
  const Touch &touch = pending.touch;
  area->forEachCell(touch.bytes, [&](Cell &cell, Range bytes) {
    Access write = accessFor(touch);
    write.changed =
        std::memcmp(pointerTo(bytes.begin), &pending.before[bytes.begin - touch.bytes.begin],
                    bytes.size()) != 0;
    if (write.changed) {
      judge(*area, touch, cell.write,
            cell.lastReader == threadIdentity() ? Pattern::Update : Pattern::Overwrite);
      judge(*area, touch, cell.read, Pattern::Dependence);
    }
    // A later reader may see either value, however many threads store the second.
    write.changed |= cell.write.changed && isConcurrent(cell.write);
    cell.write = write;
  });
}

void KernelWatch::touch(Touch touch) {
  touch.atomic |= locked;
  Area *area = areaOf(touch);
  if (!area)
    return;
  // The copy of a struct announces its write, then its read, and only then does both.
  if (touch.writes || pending.touch.bytes.overlaps(touch.bytes))
    settle();
  if (!touch.writes) {
    read(*area, touch);
    return;
  }
  if (Mirror *mirror = area->mirrorAt(touch.bytes.begin))
    mirrors.onDevice(*mirror, touch);
  pending.area = area;
  pending.touch = touch;
  const auto *bytes = static_cast<const std::byte *>(pointerTo(touch.bytes.begin));
  pending.before.assign(bytes, bytes + touch.bytes.size());
}

void KernelWatch::reportConflict(const Conflict &conflict) const {
  const std::string element = conflict.element.empty() ? "it" : conflict.element;
  std::string what = "one writes " + element + " and another reads it";
  std::string remedy = "mark the loop '#pragma acc loop seq', or write to a second array; gang "
                       "loops that depend on each other need a region each";
  if (conflict.pattern == Pattern::Overwrite) {
    what = "several write " + element;
    remedy = "if each needs its own copy, add 'private(" + conflict.section +
             ")' to the loop's directive; if any value will do, use '#pragma acc atomic write'";
  } else if (conflict.pattern == Pattern::Update) {
    what = "several update " + element;
    remedy = "put '#pragma acc atomic' before the statement";
    if (conflict.hasOneAddress)
      remedy = "add a clause such as 'reduction(+:" + conflict.section +
               ")' to the loop's directive, or " + remedy;
  }
  const Place place = placeOf(conflict.calls);
  const Place other = placeOf({conflict.otherCode});
  report(place, "iterations of a parallel loop conflict on " + conflict.name,
         {what + ", in " + queues.current().describe(),
          other.name() == place.name() ? "" : "the other access is at " + other.name(), remedy});
}

void KernelWatch::finish() {
  for (const Conflict &conflict : std::views::values(conflicts))
    if (isNews(Mistake::Conflict, conflict.calls.front()))
      reportConflict(conflict);
  conflicts.clear();
  blockSerial = 0;
}

} // namespace acc2cuda::check
