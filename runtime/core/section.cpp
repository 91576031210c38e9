// Checks the dimensions of a subarray and merges those that leave no gap.

#include "core/section.h"

#include "core/error.h"

namespace acc2cuda::runtime {
namespace {

/// Larger than any address space, and small enough that sums of a few do not wrap.
constexpr acc2cuda_int mostBytes = acc2cuda_int{1} << 57;

bool fits(acc2cuda_int elements, size_t stride) {
  acc2cuda_int bytes = 0;
  return !__builtin_mul_overflow(elements, stride, &bytes) && -mostBytes < bytes &&
         bytes < mostBytes;
}

void check(const char *name, const acc2cuda_dimension &dimension) {
  if (dimension.length < 0)
    fail(acc_error_invalid_data_section,
         format("'%s' has a negative length: [%lld:%lld]\n"
                "a subarray is written [start:length], and its length is zero or more",
                name, dimension.start, dimension.length));
  if (!fits(dimension.length, dimension.stride) || !fits(dimension.start, dimension.stride))
    fail(acc_error_invalid_data_section,
         format("'%s' is larger than any memory: [%lld:%lld] with elements of %zu bytes\n"
                "check that its bounds are initialised",
                name, dimension.start, dimension.length, dimension.stride));
}

} // namespace

Section::Section(const char *name, Address base, Dimensions dimensions) {
  Address begin = base;
  bool isEmpty = base == 0 || dimensions.empty();
  for (const acc2cuda_dimension &dimension : dimensions) {
    check(name, dimension);
    begin += static_cast<size_t>(dimension.start) * dimension.stride;
    isEmpty |= dimension.length == 0 || dimension.stride == 0;
  }
  bounds = {begin, begin};
  if (isEmpty)
    return;

  size_t extent = width = dimensions.back().stride;
  for (size_t i = dimensions.size(); i-- > 0;) {
    const Repeat repeat = {static_cast<size_t>(dimensions[i].length), dimensions[i].stride};
    if (repeat.count == 1)
      continue;
    const bool leavesGap = extent < repeat.pitch;
    extent += (repeat.count - 1) * repeat.pitch;
    Repeat *inner = repeatCount != 0 ? &repeats[repeatCount - 1] : nullptr;
    if (inner && inner->count * inner->pitch == repeat.pitch) {
      inner->count *= repeat.count;
    } else if (!leavesGap) {
      width = extent;
      repeats = {};
      repeatCount = 0;
    } else if (repeatCount < repeats.size()) {
      repeats[repeatCount++] = repeat;
    } else {
      fail(acc_error_invalid_data_section,
           format("'%s' has gaps in more than %zu dimensions\nname whole rows in some of them",
                  name, repeats.size()));
    }
  }
  bounds.end = begin + extent;
}

} // namespace acc2cuda::runtime
