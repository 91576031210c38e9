// Tests strided sets of bytes against each other. What it cannot settle quickly counts as a
// conflict.

#include "core/footprints.h"

#include "core/memory.h"

#include <array>
#include <functional>
#include <numeric>
#include <span>

namespace acc2cuda::runtime {
namespace {

/// No sum of a few numbers within this overflows, and no array is larger.
constexpr int64_t largest = int64_t{1} << 48;

/// `stride * x`, for each x from 0 to `last`.
struct Term {
  int64_t stride;
  int64_t last;
};

/// The addresses `lowest` plus one value of each term. An element's own bytes are the last term.
struct ByteSet {
  int64_t lowest;
  int64_t highest;
  std::array<Term, ACC2CUDA_DEEPEST_PART + 1> terms;
  bool isEmpty;
};

bool multiply(int64_t one, int64_t other, int64_t &product) {
  return !__builtin_mul_overflow(one, other, &product) && -largest < product && product < largest;
}

/// False if the numbers are too large to mean anything.
bool measure(const acc2cuda_footprint &access, const acc2cuda_space &space, ByteSet &set) {
  const auto element = static_cast<int64_t>(access.element_bytes);
  if (!multiply(access.subscript.origin, element, set.lowest) || addressOf(access.base) >> 57 != 0)
    return false;
  set.lowest += static_cast<int64_t>(addressOf(access.base));
  set.highest = set.lowest + element - 1;
  set.terms.back() = {1, element - 1};
  set.isEmpty = false;
  for (size_t level = 0; level < ACC2CUDA_DEEPEST_PART; ++level) {
    int64_t stride = 0;
    int64_t reach = 0;
    const int64_t trips = space.trips[level];
    if (trips < 0 || !multiply(access.subscript.strides[level], element, stride) ||
        !multiply(stride, trips - 1, reach))
      return false;
    (reach < 0 ? set.lowest : set.highest) += reach;
    set.terms[level] = {std::abs(stride), trips - 1};
    set.isEmpty |= trips == 0;
  }
  return true;
}

/// Whether the terms, whose strides fall, may add up to `sum`.
bool mayAddUpTo(std::span<const Term> terms, int64_t sum) {
  constexpr int64_t mostTries = 4;
  if (terms.empty())
    return sum == 0;
  int64_t rest = 0;
  for (const Term &each : terms.subspan(1))
    rest += each.stride * each.last;
  const auto [stride, last] = terms.front();
  const int64_t least = sum > rest ? (sum - rest + stride - 1) / stride : 0;
  const int64_t most = sum < 0 ? -1 : std::min(last, sum / stride);
  if (most - least >= mostTries)
    return true;
  for (int64_t x = least; x <= most; ++x)
    if (mayAddUpTo(terms.subspan(1), sum - (stride * x)))
      return true;
  return false;
}

// An address counted up from one's lowest is the same as one counted down from the other's highest.
bool mayMeet(const ByteSet &one, const ByteSet &other) {
  if (one.isEmpty || other.isEmpty || one.highest < other.lowest || other.highest < one.lowest)
    return false;
  std::array<Term, 2 * (ACC2CUDA_DEEPEST_PART + size_t{1})> terms = {};
  size_t count = 0;
  for (const ByteSet *set : {&one, &other})
    for (const Term &each : set->terms) {
      if (each.stride == 0 || each.last == 0)
        continue;
      Term *same =
          std::ranges::find(terms.data(), terms.data() + count, each.stride, &Term::stride);
      count += same == terms.data() + count ? 1 : 0;
      *same = {each.stride, same->last + each.last};
    }
  const std::span used = std::span(terms).first(count);
  std::ranges::sort(used, std::greater(), &Term::stride);
  return mayAddUpTo(used, other.highest - one.lowest);
}

/// Whether each iteration has bytes of its own.
bool isOneToOne(ByteSet set) {
  std::ranges::sort(set.terms, {}, &Term::stride);
  int64_t reach = 0;
  for (const auto [stride, last] : set.terms) {
    if (last != 0 && stride <= reach)
      return false;
    reach += stride * last;
  }
  return true;
}

bool isSame(const acc2cuda_affine &one, const acc2cuda_affine &other) {
  return one.origin == other.origin && std::ranges::equal(one.strides, other.strides);
}

/// Whether accesses of two parts have the same subscript wherever one iteration makes both.
using Coincide = bool(const acc2cuda_footprint &later, const acc2cuda_footprint &earlier);

bool areIndependent(const acc2cuda_footprints &parts, const std::function<Coincide> &coincide) {
  const std::span accesses(parts.accesses, static_cast<size_t>(parts.access_count));
  std::array<ByteSet, ACC2CUDA_MOST_FOOTPRINTS> sets; // NOLINT(*-member-init): filled as it is read
  for (size_t i = 0; i < accesses.size(); ++i)
    if (!measure(accesses[i], parts.spaces[accesses[i].part_number], sets[i]))
      return false;
  for (size_t i = 0; i < accesses.size(); ++i)
    for (size_t k = 0; k < i; ++k) {
      const acc2cuda_footprint &one = accesses[i];
      const acc2cuda_footprint &other = accesses[k];
      const bool isOneArray =
          one.parameter == other.parameter && one.element_bytes == other.element_bytes;
      if ((!one.is_write && !other.is_write) ||
          (isOneArray && one.part_number == other.part_number) || !mayMeet(sets[i], sets[k]))
        continue;
      if (!isOneArray || !coincide(one, other) || !isOneToOne(sets[i]))
        return false;
    }
  return true;
}

bool haveOneSpace(std::span<const acc2cuda_space> spaces) {
  return std::ranges::all_of(spaces, [&](const acc2cuda_space &each) {
    return std::ranges::equal(each.firsts, spaces[0].firsts) &&
           std::ranges::equal(each.trips, spaces[0].trips);
  });
}

/// Whether division finds the nest's iteration again, and the loop has every index that it needs.
bool fitsInLoop(const acc2cuda_embedding &embedding, const acc2cuda_space &loop) {
  const auto isSmall = [](int64_t number) { return 0 <= number && number <= INT32_MAX; };
  int64_t last = embedding.subscript.origin;
  int64_t inner = 0;
  for (size_t level = ACC2CUDA_DEEPEST_PART; level-- > 0;) {
    const int64_t stride = embedding.subscript.strides[level];
    const int64_t trips = embedding.nest.trips[level];
    if (inner == 0 && stride == 0 && trips == 1)
      continue;
    if (!isSmall(stride) || !isSmall(trips) || trips == 0 ||
        (inner == 0 ? stride != 1 : stride < inner) || !isSmall(stride * trips))
      return false;
    inner = stride * trips;
    last += stride * (trips - 1);
  }
  const int64_t first = loop.firsts[0];
  return inner != 0 && isSmall(first) && isSmall(loop.trips[0]) && isSmall(first + loop.trips[0]) &&
         first <= embedding.subscript.origin && last < first + loop.trips[0];
}

} // namespace

bool canShareOneLoop(const acc2cuda_footprints &parts) {
  return haveOneSpace({parts.spaces, static_cast<size_t>(parts.part_count)}) &&
         areIndependent(parts, [](const auto &later, const auto &earlier) {
           return isSame(later.subscript, earlier.subscript);
         });
}

bool canRunSideBySide(const acc2cuda_footprints &parts) {
  return areIndependent(parts, [](const auto &, const auto &) { return false; });
}

std::optional<acc2cuda_embedding> embedFirstPart(const acc2cuda_footprints &parts) {
  const std::span accesses(parts.accesses, static_cast<size_t>(parts.access_count));
  const acc2cuda_space &loop = parts.spaces[1];
  // Where in the loop's index an access of the nest meets one of the loop, that goes up by one.
  const auto meeting = [&](const acc2cuda_footprint &later, const acc2cuda_footprint &earlier) {
    acc2cuda_affine index = earlier.subscript;
    index.origin = static_cast<int64_t>(static_cast<uint64_t>(index.origin) -
                                        static_cast<uint64_t>(later.subscript.origin) +
                                        static_cast<uint64_t>(loop.firsts[0]));
    return later.subscript.strides[0] == 1 ? index : acc2cuda_affine{-1, {}};
  };
  std::optional<acc2cuda_embedding> found;
  for (const acc2cuda_footprint &later : accesses)
    for (const acc2cuda_footprint &earlier : accesses)
      if (earlier.part_number == 0 && earlier.is_write && later.part_number != 0 &&
          earlier.parameter == later.parameter)
        found = {meeting(later, earlier), parts.spaces[0]};
  const auto coincide = [&](const acc2cuda_footprint &later, const acc2cuda_footprint &earlier) {
    return earlier.part_number != 0 ? isSame(later.subscript, earlier.subscript)
                                    : isSame(meeting(later, earlier), found->subscript);
  };
  const bool isLegal = found && found->subscript.origin <= INT32_MAX && fitsInLoop(*found, loop) &&
                       haveOneSpace({&loop, static_cast<size_t>(parts.part_count - 1)}) &&
                       areIndependent(parts, coincide);
  return isLegal ? found : std::nullopt;
}

} // namespace acc2cuda::runtime
