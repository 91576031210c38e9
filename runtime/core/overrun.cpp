// Moves a section without harm to whatever follows its array.

#include "core/overrun.h"

#include "core/transfer.h"

#include <sys/mman.h>
#include <unistd.h>

namespace acc2cuda::runtime {

bool isAddressable(Range range) {
  const Address page = range.begin - (range.begin % static_cast<Address>(getpagesize()));
  return msync(pointerTo(page), range.end - page, MS_ASYNC) == 0 || errno != ENOMEM;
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
    auto *host = static_cast<std::byte *>(pointerTo(range.begin + done));
    for (size_t i = 0; i < size; ++i)
      if (after[i] != before[i])
        host[i] = after[i];
  }
}

} // namespace acc2cuda::runtime
