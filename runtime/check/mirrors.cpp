// Follows writes and transfers on both sides, and reports a read of the older copy.

#include "check/mirrors.h"

#include "core/overrun.h"

#include <string_view>
#include <unwind.h>

namespace acc2cuda::check {
namespace {

using Newer = Mirror::Newer;

constexpr size_t bytesPerWriter = 4;
constexpr size_t mostRemoved = 64;

/// How many watched ranges have a page that hashes to each entry.
constexpr size_t watchedPage = 4 * KiB;
constinit std::array<std::atomic<int>, 1 << 16> watchers = {};

const std::byte *bytesAt(Address address) {
  return static_cast<const std::byte *>(pointerTo(address));
}

/// The function whose frame on the calling thread's stack holds an address, or 0.
Address ownerOf(Address address) {
  struct Search {
    Address address;
    Address owner;
    bool passed;
  } search = {address, 0, false};
  _Unwind_Backtrace(
      [](_Unwind_Context *frame, void *argument) {
        Search &state = *static_cast<Search *>(argument);
        state.passed = _Unwind_GetCFA(frame) > state.address;
        if (state.passed)
          return _URC_END_OF_STACK;
        state.owner = _Unwind_GetRegionStart(frame);
        return _URC_NO_REASON;
      },
      &search);
  return search.passed ? search.owner : 0;
}

bool touches(const Copy &download, Range bytes) {
  bool found = false;
  if (download.box.at(download.to).overlaps(bytes))
    download.box.forEachRow(download.to, [&](Range row) { found |= row.overlaps(bytes); });
  return found;
}

/// Such as "8-byte element 3 was last written by the host, at solver.c:12".
std::string describeWrite(const Mirror &mirror, Range host, const char *side) {
  const Address code = mirror.writers[(host.begin - mirror.host.begin) / bytesPerWriter];
  return (host == mirror.host && host.begin == mirror.base ? "it"
                                                           : describeElement(mirror.base, host)) +
         " was last written by " + side + (code ? ", at " + placeOf({code}).name() : "");
}

void reportSuspicion(Mirror &mirror) {
  const std::optional<Mirror::Suspicion> read = std::exchange(mirror.suspicion, std::nullopt);
  if (read && isNews(Mistake::StaleOnHost, read->calls.front()))
    report(placeOf(read->calls),
           "the host read " + mirror.describe() + " while a kernel was changing it on the device",
           {"the kernel is that of " + read->kernel.describe(),
            format("put '#pragma acc update self(%s) wait(%d)' before this line",
                   mirror.section().c_str(), read->kernel.queue)});
}

} // namespace

std::string describeElement(Address first, Range bytes) {
  const auto offset = static_cast<ptrdiff_t>(bytes.begin - first);
  const auto size = static_cast<ptrdiff_t>(bytes.size());
  return offset % size == 0 ? format("%td-byte element %td", size, offset / size)
                            : format("byte %td", offset);
}

std::string Mirror::describe() const {
  return site.file ? format("'%s'", name) : "the data that " + runtime::describe(site) + " mapped";
}

std::string Mirror::section() const { return site.file ? name : "..."; }

std::string Mirror::variable() const {
  const std::string text = section();
  return text.substr(0, text.rfind('[', text.find(':')));
}

bool Mirrors::mayConcern(Range host) {
  const auto isWatched = [](Address address) {
    return watchers[address / watchedPage % watchers.size()].load(std::memory_order_relaxed) != 0;
  };
  return host.size() > watchedPage || isWatched(host.begin) || isWatched(host.end - 1);
}

void Mirrors::watch(Range host, int change) {
  const size_t first = host.begin / watchedPage;
  const size_t count = std::min((host.end - 1) / watchedPage - first + 1, watchers.size());
  for (size_t page = first; page < first + count; ++page)
    watchers[page % watchers.size()] += change;
}

/// Calls `visit(Mirror &, Range)` with each mirror's part of a range.
template <typename Visit> void Mirrors::forEachOver(Range host, Visit visit) {
  const auto clip = [&](Mirror &mirror) {
    visit(mirror,
          Range{std::max(host.begin, mirror.host.begin), std::min(host.end, mirror.host.end)});
  };
  for (auto &mirrors : std::views::values(present))
    for (auto next = mirrors.upper_bound(host.begin);
         next != mirrors.end() && next->second.host.overlaps(host); ++next)
      clip(next->second);
  for (Mirror &mirror : removed)
    if (mirror.host.overlaps(host))
      clip(mirror);
}

std::vector<const Mirror *> Mirrors::all() const {
  std::vector<const Mirror *> found;
  for (const auto &[device, mirrors] : present)
    for (const auto &[end, mirror] : mirrors)
      found.push_back(&mirror);
  return found;
}

void Mirrors::create(const DataDetails &data) {
  // A reduction's result is in pinned memory, for one region.
  Area *area = areas.holding(data.device);
  const Range host = {data.host, data.host + data.bytes};
  forget(host);
  if (!area)
    return;
  Mirror &mirror = present[currentEvent().device][host.end] = {
      .name = data.name,
      .site = thisThread.innermost->site,
      .host = host,
      .base = data.base,
      .device = data.device,
      .newer = std::vector<Newer>(data.bytes),
      .seen = std::vector<std::byte>(data.bytes),
      .writers = std::vector<Address>(data.bytes / bytesPerWriter + 1)};
  if (isAddressable(host))
    std::memcpy(mirror.seen.data(), bytesAt(host.begin), data.bytes);
  area->mirrors.push_back(&mirror);
  watch(host, 1);
}

void Mirrors::remove(const DataDetails &data) {
  auto node = present[currentEvent().device].extract(data.host + data.bytes);
  if (!node)
    return;
  Mirror &mirror = node.mapped();
  reportSuspicion(mirror);
  mirror.removedBy = thisThread.innermost ? thisThread.innermost->site : Site{};
  bool loses = false;
  if (Area *area = areas.holding(mirror.device)) {
    std::erase(area->mirrors, &mirror);
    if (std::string_view(mirror.site.directive) != "acc_map_data")
      areas.bury({area->range, mirror.describe(), mirror.removedBy});
    for (size_t at = 0; mirror.kernelsWrote && at < data.bytes; ++at)
      if (mirror.newer[at] == Newer::Device && mirror.seen[at] != *bytesAt(mirror.device + at))
        loses = true;
      else
        mirror.newer[at] = Newer::Neither;
  }
  if (!loses) {
    watch(mirror.host, -1);
    return;
  }
  mirror.device = 0;
  mirror.owner = ownerOf(mirror.host.begin);
  removed.push_front(std::move(mirror));
  if (removed.size() > mostRemoved)
    forget(removed.back().host);
}

void Mirrors::forget(Range host) {
  removed.remove_if([&](const Mirror &mirror) {
    if (mirror.host.overlaps(host))
      watch(mirror.host, -1);
    return mirror.host.overlaps(host);
  });
}

void Mirrors::uploaded(Range device) {
  const Area *area = areas.holding(device.begin);
  Mirror *mirror = area ? area->mirrorAt(device.begin) : nullptr;
  if (!mirror)
    return;
  const size_t offset = device.begin - mirror->device;
  const size_t bytes = std::min(device.size(), mirror->host.size() - offset);
  std::fill_n(&mirror->newer[offset], bytes, Newer::Neither);
  // A declared global gets its first value here, though the host may have changed that already.
  const Site &site = queues.current().site;
  const bool isFirstValue = std::string_view(site.directive) == "declare" && !site.function;
  const Address from = isFirstValue ? device.begin : mirror->host.begin + offset;
  if (isAddressable({from, from + bytes}))
    std::memcpy(&mirror->seen[offset], bytesAt(from), bytes);
}

void Mirrors::downloaded(Range device, Address host) {
  forEachOver({host, host + device.size()}, [&](Mirror &mirror, Range part) {
    if (!mirror.device || mirror.toDevice(host) != device.begin) {
      hostWrote(mirror, part, 0);
      return;
    }
    if (mirror.suspicion && part.overlaps(mirror.suspicion->host) &&
        std::strstr(queues.current().site.directive, "update"))
      mirror.suspicion.reset();
    std::fill_n(&mirror.newer[part.begin - mirror.host.begin], part.size(), Newer::Neither);
    std::memcpy(&mirror.seen[part.begin - mirror.host.begin], bytesAt(part.begin), part.size());
  });
}

void Mirrors::expect(const Copy &download) {
  const Range host = download.box.at(download.to);
  const Area *area = areas.holding(download.from);
  Download next = {download, queues.current(), area ? area->nameAt(download.from) : "data"};
  for (Download &earlier : downloads)
    if (earlier.work.queue == next.work.queue && earlier.copy.from == download.from &&
        earlier.copy.box.at(earlier.copy.to) == host &&
        earlier.copy.box.bytes() == download.box.bytes()) {
      earlier = std::move(next);
      return;
    }
  downloads.push_back(std::move(next));
  watch(host, 1);
}

void Mirrors::dropArrivals() {
  std::erase_if(downloads, [&](const Download &download) {
    const bool arrived = !queues.unfinished(download.work.start);
    if (arrived)
      watch(download.copy.box.at(download.copy.to), -1);
    return arrived;
  });
}

void Mirrors::finish() {
  for (auto &mirrors : std::views::values(present))
    for (Mirror &mirror : std::views::values(mirrors))
      reportSuspicion(mirror);
}

void Mirrors::checkArrival(const Touch &touch) {
  for (const Download &download : downloads)
    if (touches(download.copy, touch.bytes) && isNews(Mistake::NotWaitedFor, touch.code))
      report(placeOf(callsAt(touch.code)),
             format("the host %s %s without waiting for its transfer", touch.verb(),
                    download.name.c_str()),
             {"it is copied to the host by " + download.work.describe(),
              format("put '#pragma acc wait(%d)' before this line", download.work.queue)});
}

void Mirrors::checkManaged(const Touch &touch) {
  Area *area = areas.holding(touch.bytes.begin);
  if (!area || area->kind != Area::Kind::Managed || !area->range.contains(touch.bytes))
    return;
  area->forEachCell(touch.bytes, [&](const Cell &cell, Range /*bytes*/) {
    const Work *work = cell.write.changed ? queues.unfinished(cell.write.time) : nullptr;
    if (!work && touch.writes)
      work = queues.unfinished(cell.read.time);
    if (work && isNews(Mistake::NotWaitedFor, touch.code))
      report(placeOf(callsAt(touch.code)),
             format("the host %s managed memory that a kernel may still be using", touch.verb()),
             {"the kernel is that of " + work->describe(),
              format("put '#pragma acc wait(%d)' before this line", work->queue)});
  });
}

// Where the two sides agreed, the change of value shows the write. So storing an attached pointer
// again does not make the device's look stale.
void Mirrors::hostWrote(Mirror &mirror, Range host, Address code) {
  for (size_t at = host.begin - mirror.host.begin; at < host.end - mirror.host.begin; ++at) {
    if (mirror.newer[at] == Newer::Device)
      mirror.newer[at] = Newer::Host;
    mirror.writers[at / bytesPerWriter] = code;
  }
}

/// The first word of a range in which the host misses what a kernel wrote.
std::optional<Range> Mirrors::firstStale(const Mirror &mirror, Range host) {
  for (Address word = host.begin; word < host.end; word += sizeof(Address)) {
    const Range part = {word, std::min(word + sizeof(Address), host.end)};
    bool stale = false;
    bool overwritten = false;
    for (Address at = part.begin; at < part.end; ++at) {
      const size_t offset = at - mirror.host.begin;
      if (mirror.newer[offset] != Newer::Device)
        continue;
      overwritten |= *bytesAt(at) != mirror.seen[offset];
      stale |= !mirror.device || *bytesAt(at) != *bytesAt(mirror.device + offset);
    }
    if (stale && !overwritten)
      return part;
  }
  return std::nullopt;
}

void Mirrors::readStale(Mirror &mirror, const Touch &touch, Range stale) {
  const Work *kernel = nullptr;
  if (Area *area = mirror.device ? areas.holding(mirror.device) : nullptr)
    area->forEachCell({mirror.toDevice(stale.begin), mirror.toDevice(stale.end)},
                      [&](const Cell &cell, Range /*bytes*/) {
                        kernel = kernel ? kernel : queues.unfinished(cell.write.time);
                      });
  if (kernel && !mirror.suspicion)
    mirror.suspicion = {stale, callsAt(touch.code), *kernel};
  if (kernel || !isNews(Mistake::StaleOnHost, touch.code))
    return;
  const Place place = placeOf(callsAt(touch.code));
  const std::string write = describeWrite(mirror, stale, "a kernel");
  const std::string section = mirror.section();
  if (mirror.device)
    report(place, "the host read " + mirror.describe() + ", which is newer on the device",
           {write, "put '#pragma acc update self(" + section + ")' before this line"});
  else
    report(place,
           "the host read " + mirror.describe() + ", whose newer device copy was never copied back",
           {write, "the device's copy was deleted by " + describe(mirror.removedBy),
            "name it there in 'copyout(" + section + ")' or 'copy(" + section + ")'"});
}

void Mirrors::onHost(const Touch &touch) {
  checkArrival(touch);
  checkManaged(touch);
  Range reused;
  forEachOver(touch.bytes, [&](Mirror &mirror, Range part) {
    if (touch.writes) {
      hostWrote(mirror, part, touch.code);
    } else if (const auto stale = mirror.kernelsWrote ? firstStale(mirror, part) : std::nullopt) {
      if (mirror.owner && mirror.owner != ownerOf(part.begin))
        reused = part;
      else
        readStale(mirror, touch, *stale);
    }
  });
  if (reused.size() != 0)
    forget(reused);
}

void Mirrors::onDevice(Mirror &mirror, const Touch &touch) {
  if (std::exchange(mirror.lookedAt, queues.current().start) != queues.current().start)
    mirror.hostExists = isAddressable(mirror.host);
  if (!mirror.hostExists)
    return;
  const size_t first = touch.bytes.begin - mirror.device;
  const size_t end = std::min(first + touch.bytes.size(), mirror.host.size());
  const std::byte *host = bytesAt(mirror.host.begin);
  mirror.kernelsWrote |= touch.writes;
  for (size_t at = first; at < end; ++at) {
    if (touch.writes) {
      mirror.newer[at] = Newer::Device;
      mirror.seen[at] = host[at];
      mirror.writers[at / bytesPerWriter] = touch.code;
    } else if ((mirror.newer[at] == Newer::Host || host[at] != mirror.seen[at]) &&
               host[at] != *bytesAt(mirror.device + at) &&
               isNews(Mistake::StaleOnDevice, touch.code)) {
      // A write that went unseen leaves a kernel as the last writer that is known.
      if (mirror.newer[at] == Newer::Device)
        mirror.writers[first / bytesPerWriter] = 0;
      report(
          placeOf(callsAt(touch.code)),
          "a kernel read a stale copy of " + mirror.describe() + ", which the host has changed",
          {describeWrite(mirror, {mirror.host.begin + first, mirror.host.begin + end}, "the host"),
           "put '#pragma acc update device(" + mirror.section() + ")' before " +
               describe(queues.current().site)});
    }
  }
}

} // namespace acc2cuda::check
