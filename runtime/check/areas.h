// The memory that kernels may use, and the last accesses to each part of it.

#ifndef ACC2CUDA_RUNTIME_CHECK_AREAS_H
#define ACC2CUDA_RUNTIME_CHECK_AREAS_H

#include "check/queues.h"

#include <array>

namespace acc2cuda::check {

struct Mirror;

struct Access {
  Time time = 0;
  /// 0 for a transfer.
  Address code : 52 = 0;
  /// Its number in its block.
  Address thread : 10 = 0;
  Address atomic : 1 = 0;
  /// The write stored a value that was not there already.
  Address changed : 1 = 0;
};

/// Bytes that have always been accessed together.
struct Cell {
  Access write;
  /// Of reads that nothing orders, the first.
  Access read;
  /// Tells whether a write follows a read by the same thread, and so is an update.
  uint64_t lastReader = 0;
};

class Area {
public:
  enum class Kind : uint8_t { Device, Managed, Shared };

  Area(Kind kind, Range range);

  const Kind kind;
  /// A mapping may begin a few bytes after its allocation does.
  Range range;
  /// What allocated it.
  Site site;
  /// The mappings that lie in it.
  std::vector<Mirror *> mirrors;

  Mirror *mirrorAt(Address address) const;
  /// What messages call the data at an address, in quotes if that is a name.
  std::string nameAt(Address address) const;
  /// Such as "8-byte element 17", or nothing for a scalar.
  std::string elementAt(Range bytes) const;
  /// Whether the bytes hold what the emulator fills new memory with.
  bool isPoisoned(Range bytes) const;

  /// Calls `visit(Cell &, Range)` for the cells that make up `bytes`, which lie within the area.
  template <typename Visit> void forEachCell(Range bytes, Visit visit) {
    for (size_t at = bytes.begin - origin, end = bytes.end - origin; at < end;) {
      Page &page = pages[at / pageBytes];
      const size_t stop = std::min(end, roundUp(at + 1, pageBytes));
      const size_t edges = at | (origin + stop == range.end ? 0 : stop);
      if (page.cells.empty() || (edges & ((size_t{1} << page.shift) - 1)) != 0)
        refine(at / pageBytes, std::countr_zero(edges | pageBytes));
      for (const size_t step = size_t{1} << page.shift; at < stop; at += step)
        visit(page.cells[at % pageBytes >> page.shift],
              Range{origin + at, origin + std::min(at + step, stop)});
    }
  }

private:
  static constexpr size_t pageBytes = 4 * KiB;

  /// Its cells have 2^shift bytes each: as many as the accesses so far allow.
  struct Page {
    std::vector<Cell> cells;
    int shift = std::countr_zero(pageBytes);
  };

  void refine(size_t number, int shift);

  const Address origin;
  std::vector<Page> pages;
};

class Areas {
public:
  Area *holding(Address address);
  /// It takes the place of any that it overlaps.
  Area &add(Area::Kind kind, Range range);

  /// Device memory lies in an arena, with gaps so wide that a bad subscript lands in one.
  /// 0 if there is no room.
  Address allocate(size_t bytes);
  void release(Address memory);
  /// The data of an allocation starts at this address.
  void skipPadding(Address first);
  bool isInArena(Address address) const { return arena.contains(address); }
  /// The device memory that an address in a gap most likely came from, if there is any.
  Area *nearest(Address address);

  struct Grave {
    Range range;
    std::string name;
    Site site;
  };
  /// Null unless the address is in memory that was released lately.
  const Grave *graveAt(Address address) const;
  /// Records what a message is to call memory that is about to be released.
  void bury(Grave grave);

  /// Memory in which nothing is checked.
  void lend(Range range);
  bool isLent(Address address);

private:
  using Index = std::map<Address, Area>;
  Index::iterator firstOverlapping(Range range);

  /// Both by the end of the range.
  Index areas;
  std::map<Address, Address> lent;
  /// Recent answers.
  std::array<Area *, 256> recent = {};
  Range recentlyLent;

  Range arena;
  Address unused = 0;
  std::deque<Grave> graves;
};

} // namespace acc2cuda::check

#endif // ACC2CUDA_RUNTIME_CHECK_AREAS_H
