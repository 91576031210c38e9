// Which host memory has a copy on one device, and where.

#ifndef ACC2CUDA_RUNTIME_CORE_PRESENT_TABLE_H
#define ACC2CUDA_RUNTIME_CORE_PRESENT_TABLE_H

#include "core/error.h"
#include "core/memory.h"

#include <array>
#include <map>
#include <memory>
#include <ranges>

namespace acc2cuda::runtime {

/// A pointer whose device copy holds a device address.
struct Attachment {
  /// Zero if no directive attached it, and acc2cuda_follow did.
  size_t count = 0;
  Address hostValue = 0;
  Address deviceValue = 0;
};

enum class Storage : uint8_t {
  /// Device memory that the mapping owns.
  Owned,
  /// A slot of pinned host memory, for a reduction's result.
  Result,
  /// The program's own, from acc_map_data.
  Borrowed
};

/// One allocation for a struct, which the mappings of its members share.
struct Room {
  Range host;
  Address device = 0;
};

/// An array of which acc2cuda_follow has seen to all the pointers.
struct FollowedArray {
  /// That holds while the table has this version.
  uint64_t version = 0;
  /// The host must not run ahead of kernels that follow them.
  bool needsWait = false;
};

struct Mapping {
  Range host;
  /// The counterpart of `host.begin`.
  Address device = 0;
  /// Element 0 of the array that this is a section of. It may lie outside `host`.
  Address base = 0;
  const char *name = "";
  Site site = {};
  Storage storage = Storage::Owned;
  size_t structuredCount = 0;
  size_t dynamicCount = 0;
  /// The serial number of the region that made it, whose other items may still add to it.
  uint64_t creator = 0;
  /// What that region has uploaded, if anything.
  Range uploaded = {};
  /// By the host address of the pointer.
  std::map<Address, Attachment> attachments;
  /// Null unless it is part of a struct. The last mapping in a room frees it.
  std::shared_ptr<const Room> room;
  /// Bytes of its device memory after `host`, for a section that may run on into other data.
  size_t surplus = 0;

  /// The device's values of pointers that are not attached, as far as they are known.
  std::map<Address, Address> seenPointers;
  /// By the first element's address, and its layout.
  std::map<std::pair<Address, const void *>, FollowedArray> followedArrays;
  /// A FollowedArray relies on it.
  bool isWatched = false;
  /// Attachments with no count may lead into it.
  bool isFollowed = false;
  /// It is the one struct that a stored pointer leads to, and no clause asked for it.
  bool isOneObject = false;
  /// Kernels have set pointers in it, perhaps to memory that they allocated.
  bool hasKernelsPointers = false;

  Address toHost(Address address) const { return host.begin + (address - device); }
  Address toDevice(Address address) const { return device + (address - host.begin); }
  bool referenced() const { return structuredCount != 0 || dynamicCount != 0; }
};

/// Mappings with disjoint host ranges. A mapping keeps its address until it is erased, and every
/// lookup is logarithmic.
class PresentTable {
public:
  /// `mapping.host` is not empty and overlaps no other.
  Mapping &insert(Mapping &&mapping);
  void erase(const Mapping &mapping);

  Mapping *holding(Address host);
  /// Null unless one mapping holds all of the range.
  Mapping *holding(Range host);
  Mapping *holdingDevice(Address device);
  /// The last mapping that ends by an address, and the one after it. Either may be null.
  std::array<Mapping *, 2> around(Address host);

  auto all() { return std::views::values(byHost); }
  /// In order of address.
  auto overlapping(Range host) {
    return std::views::values(
        std::ranges::subrange(firstEndingAfter(host.begin), byHost.lower_bound(host.end)));
  }
  /// The mappings with this base whose sections start elsewhere.
  auto sectionsOf(Address base) {
    const auto [first, last] =
        std::pair(byBase.lower_bound({base, 0}), byBase.upper_bound({base, UINTPTR_MAX}));
    return std::views::values(std::ranges::subrange(first, last));
  }

  size_t size() const { return byHost.size(); }

  /// It rises when a watched mapping goes or gets new pointers, or watched data arrives.
  uint64_t version() const { return changes; }
  void noteNewPointers(const Mapping &mapping) { changes += mapping.isWatched ? 1 : 0; }
  void watchFor(Address absent);

  /// Lines for an error message, on the mappings in and next to a range.
  std::string describeNear(Range host);

private:
  using HostIndex = std::map<Address, Mapping>;
  /// The second half of a key is the host address, which makes it unique.
  using Index = std::map<std::pair<Address, Address>, Mapping *>;

  HostIndex::iterator firstEndingAfter(Address host);

  HostIndex byHost;
  Index byBase;
  Index byDevice;
  uint64_t changes = 1;
  /// Covers the addresses given to watchFor.
  Range awaited;
};

/// Such as "400 bytes at 0x1000..0x1190".
std::string describe(Range host);
std::string describe(const Mapping &mapping);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_PRESENT_TABLE_H
