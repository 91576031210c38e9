// Moves a section without harm to whatever follows its array.

#include "core/overrun.h"

#include "core/attach.h"
#include "core/choice.h"
#include "core/lookup.h"
#include "core/transfer.h"

#include <cerrno>
#include <fstream>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-identifier-naming): OpenMP's own.
extern "C" __attribute__((weak)) int omp_in_parallel();

namespace acc2cuda::runtime {

bool isAddressable(Range range) {
  const Address page = range.begin - (range.begin % static_cast<Address>(getpagesize()));
  return msync(pointerTo(page), range.end - page, MS_ASYNC) == 0 || errno != ENOMEM;
}

Range readableAround(Address inside, Range range) {
  // The system reads a short range, or refuses to, far sooner than it lists the address space.
  if (range.size() <= 256 * KiB) {
    std::vector<std::byte> bytes(range.size());
    const iovec to = {bytes.data(), bytes.size()};
    const iovec from = {pointerTo(range.begin), range.size()};
    if (std::cmp_equal(process_vm_readv(getpid(), &to, 1, &from, 1, 0), range.size()))
      return range;
  }
  // A page that is mapped may still be a guard, which only this list shows.
  std::ifstream areas("/proc/self/maps");
  if (!areas)
    return isAddressable(range) ? range : Range{};
  Range run;
  Range area;
  char dash = 0;
  for (std::string rest; areas >> std::hex >> area.begin >> dash >> area.end &&
                         std::getline(areas, rest) && run.end < range.end;) {
    const bool isReadable = rest.starts_with(" r") && !rest.ends_with("[vvar]");
    if (run.contains(inside) && (!isReadable || area.begin != run.end))
      break;
    if (isReadable)
      run = {area.begin == run.end ? run.begin : area.begin, area.end};
  }
  return run.contains(inside)
             ? Range{std::max(run.begin, range.begin), std::min(run.end, range.end)}
             : Range{};
}

void fillSurplus(Region &region, const char *name, const Mapping &mapping) {
  const Range all = {mapping.host.end, mapping.host.end + mapping.surplus};
  store(region, mapping.toDevice(all.begin), pointerTo(all.begin), all.size());
  for (const Mapping &other : region.device->table.overlapping(all))
    copy(region, name,
         {Direction::WithinDevice,
          mapping.toDevice(other.host.begin),
          other.device,
          {std::min(other.host.end, all.end) - other.host.begin}});
}

bool othersMayRun() {
  static thread_local const bool isMain = isMainThread();
  return !isMain || (omp_in_parallel && omp_in_parallel());
}

void keepOriginal(Region &region, Item &item) {
  const Range range = item.section.range();
  item.original = region.allocateTemporary(item.name, range.size());
  copy(region, item.name,
       {Direction::WithinDevice,
        item.original,
        item.mapping->toDevice(range.begin),
        {range.size()}});
}

void downloadChanges(Region &region, const Item &item) {
  const Range range = item.section.range();
  const size_t step = std::min<size_t>(range.size(), 32 * MiB);
  std::vector<std::byte> before(step);
  std::vector<std::byte> after(step);
  for (size_t done = 0; done < range.size(); done += step) {
    const size_t size = std::min(step, range.size() - done);
    const auto download = [&](std::vector<std::byte> &to, Address from) {
      copy(region, item.name, {Direction::ToHost, addressOf(to.data()), from + done, {size}},
           item.action);
    };
    download(before, item.original);
    download(after, item.mapping->toDevice(range.begin));
    region.wait();
    const Range part = {range.begin + done, range.begin + done + size};
    for (const auto &[at, attachment] : item.mapping->attachments) {
      if (!part.contains(Range{at, at + sizeof(Address)}))
        continue;
      std::byte *const found = &after[at - part.begin];
      const Address value =
          valueForHost(region.device->table, at, attachment, loadPointer(addressOf(found)));
      std::memcpy(found, &value, sizeof value);
      std::memcpy(&before[at - part.begin], pointerTo(at), sizeof value);
    }
    auto *host = static_cast<std::byte *>(pointerTo(part.begin));
    for (size_t i = 0; i < size; ++i) {
      if (after[i] == before[i])
        continue;
      if (part.begin + i >= item.mapping->host.end)
        failPartlyPresent(*region.device, item.name, {item.mapping->host.begin, range.end});
      host[i] = after[i];
    }
  }
}

} // namespace acc2cuda::runtime
