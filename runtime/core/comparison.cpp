// Keeps copies of a compared region's data from before and after each side's turn.

#include "core/comparison.h"

#include "core/lookup.h"

#include <sstream>

namespace acc2cuda::runtime {
namespace {

std::span<std::byte> bytesOf(Range host) {
  return {static_cast<std::byte *>(pointerTo(host.begin)), host.size()};
}

/// Stores only what differs, since data that no kernel writes may be read-only.
void overwrite(Range host, std::span<const std::byte> values) {
  const std::span<std::byte> bytes = bytesOf(host);
  if (!std::ranges::equal(bytes, values))
    std::ranges::copy(values, bytes.begin());
}

} // namespace

Comparison::Comparison(Region &region) : region(region), lock(region.device->mutex) {}

Comparison::Subject *Comparison::holding(Address host) {
  const auto found = subjects.upper_bound(host);
  return found != subjects.end() && found->second.host.contains(host) ? &found->second : nullptr;
}

/// The subject as kernels have it now, but with the host's values for attached pointers.
Comparison::Bytes Comparison::fetch(const Subject &subject) const {
  Bytes bytes(subject.host.size());
  const Address to = addressOf(bytes.data());
  const Address from = subject.device ? subject.device : subject.host.begin;
  if (subject.device && backend::kindOf(from) != MemoryKind::Pinned) {
    Device &device = *region.device;
    device.backend->copy({Direction::ToHost, to, from, {bytes.size()}}, Pageable::Block,
                         device.sync.stream);
  } else {
    std::memcpy(bytes.data(), pointerTo(from), bytes.size());
  }
  for (const auto &[at, value] : subject.pointers)
    std::memcpy(&bytes[at - subject.host.begin], &value, sizeof value);
  return bytes;
}

bool Comparison::holdsDevicePointer(const Subject &subject) const {
  Device &device = *region.device;
  for (Address at = roundUp(subject.host.begin, sizeof(Address));
       at + sizeof(Address) <= subject.host.end; at += sizeof(Address)) {
    const Address value = loadPointer(addressOf(&subject.before[at - subject.host.begin]));
    // Few numbers look like an address of a process.
    if (value >> 32 == 0 || value >> 48 != 0)
      continue;
    if (device.table.holdingDevice(value) || device.blockHolding(value))
      return true;
  }
  return false;
}

void Comparison::addScalar(const char *name, Range host) {
  Subject &subject = subjects[host.end] = {.name = name, .host = host, .base = host.begin};
  subject.before = fetch(subject);
}

void Comparison::meetDevicePointer(const char *name) {
  giveUp(format("which cannot follow the device pointer in '%s'", name));
}

void Comparison::giveUp(const std::string &why) {
  static std::mutex &mutex = *new std::mutex;
  static auto &warned = *new std::set<std::pair<const char *, int>>;
  givenUp = true;
  const std::scoped_lock guard(mutex);
  if (warned.emplace(region.site.file, region.site.line).second)
    warn(runtime::describe(region.site) + " is not compared with the host, " + why);
}

void Comparison::beforeLaunch() {
  Device &device = *region.device;
  device.waitForAll(WaitReason::Implicit);
  for (const Item &item : region.items)
    if (item.original)
      giveUp(format("because the bounds of '%s' are a guess; name it in a data clause", item.name));
    else if (item.mapping)
      reach(*item.mapping);
  for (const auto &[global, binding] : device.bindings)
    if (const Mapping *mapping = findPointee(device, global).mapping)
      reach(*mapping);

  while (!reached.empty() && !givenUp) {
    const Mapping *mapping = device.table.holding(reached.back());
    reached.pop_back();
    // The host has the values already, and what lies past the array's end is not ours to touch.
    const auto mayOverrun = [&](const Item &item) {
      return item.mapping == mapping && (item.action & ACC2CUDA_MAY_OVERRUN) &&
             mapping->creator == region.serial;
    };
    if (!mapping || holding(mapping->host.begin) || std::ranges::any_of(region.items, mayOverrun))
      continue;
    Subject &subject = subjects[mapping->host.end] = {.name = mapping->name,
                                                      .host = mapping->host,
                                                      .base = mapping->base,
                                                      .device = mapping->device};
    for (const auto &[at, attachment] : mapping->attachments) {
      subject.pointers[at] = attachment.hostValue;
      if (const Mapping *target = findPointee(device, attachment.hostValue).mapping)
        reach(*target);
    }
    subject.before = fetch(subject);
    if (holdsDevicePointer(subject))
      meetDevicePointer(subject.name);
  }
}

// Of a struct and a member of it, the struct describes the mapping.
void Comparison::describe(Address host, const Layout &layout) {
  const Mapping *mapping = findPointee(region, host).mapping;
  Subject *subject = holding(mapping ? mapping->host.begin : host);
  if (!subject || subject->layout.size >= layout.size ||
      (host > subject->base ? host - subject->base : subject->base - host) % layout.size != 0)
    return;
  subject->layout = layout;
  for (const auto &[at, target] : subject->pointers)
    for (const Part &part : layout.parts)
      if (part.kind == Part::Kind::Pointer &&
          (at - subject->base) % layout.size - part.offset < part.count * part.bytes)
        describe(target, part.target);
}

bool Comparison::startHostTurn() {
  if (givenUp)
    return false;
  region.device->waitForAll(WaitReason::Implicit);
  for (Subject &subject : std::views::values(subjects)) {
    subject.onDevice = fetch(subject);
    subject.own.assign(bytesOf(subject.host).begin(), bytesOf(subject.host).end());
    overwrite(subject.host, subject.before);
  }
  hostHadTurn = true;
  return true;
}

void Comparison::finish() {
  if (!hostHadTurn)
    return;
  std::string report;
  for (const Subject &subject : std::views::values(subjects)) {
    const auto found =
        findDifference(subject.layout, static_cast<ptrdiff_t>(subject.host.begin - subject.base),
                       subject.before, subject.onDevice, bytesOf(subject.host));
    overwrite(subject.host, subject.own);
    if (!found)
      continue;
    report += format("%s'%s' differs between the device and the host%s%s\n"
                     "device: %s\nhost:   %s\n%zu of its values %s",
                     report.empty() ? "" : "\nalso, ", subject.name,
                     found->where.empty() ? "" : ", first at ", found->where.c_str(),
                     found->onDevice.c_str(), found->onHost.c_str(), found->count,
                     found->count == 1 ? "differs" : "differ");
    if (found->tolerance != 0)
      report += format(" by more than the tolerance, %g; ACC2CUDA_TOLERANCE sets another",
                       found->tolerance);
  }
  if (!report.empty())
    fail(acc_error_execution, report);
}

} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

void acc2cuda_compare(acc2cuda_region *region) {
  region->state->comparison = std::make_unique<Comparison>(*region->state);
}

void acc2cuda_compare_scalar(acc2cuda_region *region, const char *name, const volatile void *host,
                             acc2cuda_size bytes) {
  region->state->comparison->addScalar(name, rangeOf(host, bytes));
}

void acc2cuda_compare_as(acc2cuda_region *region, const volatile void *host, const char *layout) {
  std::istringstream text(layout);
  region->state->comparison->describe(addressOf(host), readLayout(text));
}

int acc2cuda_host_turn(acc2cuda_region *region) {
  return !region->on_device || region->state->comparison->startHostTurn();
}
