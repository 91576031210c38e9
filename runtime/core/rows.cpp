// The bounds are those of all rows together, so each row is a section that may overrun its array.

#include "core/rows.h"

#include "core/data.h"
#include "core/lookup.h"

namespace acc2cuda::runtime {
namespace {

/// What kernels may touch from a pointer that is an element of a table, with its element 0.
Range reachFrom(const Region &region, Address row) {
  Range reach = {row, row};
  for (const StoredBounds &bounds : region.storedBounds)
    if (!*bounds.name && bounds.begin != bounds.end)
      reach = reach.hull({row + bounds.begin, row + bounds.end});
  return reach;
}

bool isAbsent(const Region &region, Address row, Range reach) {
  if (const Pointee pointee = findPointee(*region.device, row); pointee.mapping || pointee.excused)
    return pointee.mapping && isOnlyInferred(region, *pointee.mapping) &&
           !pointee.mapping->host.contains(reach);
  return backend::kindOf(row) == MemoryKind::Pageable;
}

} // namespace

bool mapAbsentRows(Region &region, int action, const char *name, Range pointers) {
  PresentTable &table = region.device->table;
  if (const Mapping *holder = table.holding(pointers); !holder || !isNew(region, *holder))
    return false;
  std::vector<Address> rows;
  for (Address at = pointers.begin; at < pointers.end; at += sizeof(Address))
    if (const Address row = loadPointer(at); row && reachFrom(region, row).size() != 0)
      rows.push_back(row);
  std::ranges::sort(rows);

  // Rows usually lie side by side, and one copy of many is far cheaper than a copy of each.
  constexpr size_t widestGap = 256;
  bool hasMapped = false;
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    Range run = reachFrom(region, *row);
    if (!isAbsent(region, *row, run))
      continue;
    for (const Address later : std::ranges::subrange(row + 1, rows.end())) {
      const Range next = reachFrom(region, later);
      if (next.begin > run.end + widestGap || !table.overlapping({run.end, next.end}).empty())
        break;
      run.end = next.end;
    }
    enterPiece(region, Lifetime::Structured, action | ACC2CUDA_IMPLICIT | ACC2CUDA_MAY_OVERRUN,
               name, {.base = *row, .section = Section(run)});
    hasMapped = true;
  }
  return hasMapped;
}

} // namespace acc2cuda::runtime
