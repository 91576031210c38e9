// Keeps the three indexes of a present table in step.

#include "core/present_table.h"

#include "core/other_runtimes.h"

namespace acc2cuda::runtime {

Mapping &PresentTable::insert(Mapping &&mapping) {
  refuseIfPresentElsewhere(mapping);
  const auto lock = lockToChange(*this);
  if (awaited.overlaps(mapping.host) || awaited.contains(mapping.base)) {
    ++changes;
    awaited = {};
  }
  const Address begin = mapping.host.begin;
  Mapping &stored = byHost.emplace(begin, std::move(mapping)).first->second;
  byDevice.emplace(std::pair(stored.device, begin), &stored);
  if (stored.base != begin)
    byBase.emplace(std::pair(stored.base, begin), &stored);
  return stored;
}

void PresentTable::erase(const Mapping &mapping) {
  const auto lock = lockToChange(*this);
  noteNewPointers(mapping);
  const Address begin = mapping.host.begin;
  byDevice.erase({mapping.device, begin});
  byBase.erase({mapping.base, begin});
  byHost.erase(begin);
}

void PresentTable::watchFor(Address absent) {
  const Range one = {absent, absent + 1};
  awaited = awaited.size() != 0 ? awaited.hull(one) : one;
}

PresentTable::HostIndex::iterator PresentTable::firstEndingAfter(Address host) {
  const auto next = byHost.upper_bound(host);
  if (next != byHost.begin() && std::prev(next)->second.host.end > host)
    return std::prev(next);
  return next;
}

Mapping *PresentTable::holding(Address host) {
  const auto found = firstEndingAfter(host);
  return found != byHost.end() && found->first <= host ? &found->second : nullptr;
}

Mapping *PresentTable::holding(Range host) {
  Mapping *mapping = holding(host.begin);
  return mapping && mapping->host.contains(host) ? mapping : nullptr;
}

Mapping *PresentTable::holdingDevice(Address device) {
  const auto next = byDevice.upper_bound({device, UINTPTR_MAX});
  if (next == byDevice.begin())
    return nullptr;
  Mapping *mapping = std::prev(next)->second;
  return device - mapping->device < mapping->host.size() ? mapping : nullptr;
}

std::array<Mapping *, 2> PresentTable::around(Address host) {
  const auto next = firstEndingAfter(host);
  return {next != byHost.begin() ? &std::prev(next)->second : nullptr,
          next != byHost.end() ? &next->second : nullptr};
}

std::string PresentTable::describeNear(Range host) {
  if (byHost.empty())
    return "\nnothing is present on this device";
  constexpr int mostListed = 6;
  auto entry = firstEndingAfter(host.begin);
  if (entry != byHost.begin())
    --entry;
  std::string text;
  for (int listed = 0; entry != byHost.end() && listed < mostListed; ++entry, ++listed) {
    const Mapping &mapping = entry->second;
    text += (mapping.host.overlaps(host) ? "\noverlaps: " : "\nnearby:   ") + describe(mapping);
    if (mapping.host.begin >= host.end)
      break;
  }
  return text;
}

std::string describe(Range host) {
  return format("%zu bytes at %p..%p", host.size(), pointerTo(host.begin), pointerTo(host.end));
}

std::string describe(const Mapping &mapping) {
  return (mapping.name == unnamed ? "" : describeData(mapping.name) + ", ") +
         describe(mapping.host) + ", mapped by " + describe(mapping.site);
}

} // namespace acc2cuda::runtime
