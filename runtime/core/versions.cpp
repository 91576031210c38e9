// The cost model: which version of a kernel suits the sizes of a launch, and this device.

#include "region.h"

#include <algorithm>
#include <bit>
#include <cmath>

using namespace acc2cuda::runtime;

/// How many pieces of that size cover the trips.
static double piecesOf(acc2cuda_int trips, int size) {
  return std::ceil(static_cast<double>(trips) / size);
}

int acc2cuda_fills_tiles(acc2cuda_region *region, int side, unsigned shared_bytes,
                         acc2cuda_int columns, acc2cuda_int rows, acc2cuda_int planes) {
  constexpr int smallSide = 64;
  // For the device library's own variables.
  constexpr size_t staticBytes = 2 * KiB;
  if (!region->on_device || std::min(columns, rows) < side / 2)
    return 0;
  const Properties &device = region->state->device->properties;
  if (shared_bytes + staticBytes > device.sharedPerBlock)
    return 0;
  const auto tilesOf = [&](int size) {
    return piecesOf(columns, size) * piecesOf(rows, size) * static_cast<double>(planes);
  };
  if (side <= smallSide)
    return tilesOf(side) >= device.multiprocessors / 4.0;
  // A large tile is faster for its area, but wastes more at the edges and in the last wave.
  const auto timeOf = [&](int size) {
    return std::ceil(tilesOf(size) / device.multiprocessors) * size * size;
  };
  return timeOf(side) <= 1.3 * timeOf(smallSide);
}

int acc2cuda_fills_lines(acc2cuda_region *region, acc2cuda_int columns, acc2cuda_int rows,
                         acc2cuda_int planes) {
  constexpr int side = ACC2CUDA_LINE_THREADS * ACC2CUDA_LINE_RUN;
  return region->on_device && columns >= side / 2 &&
         piecesOf(columns, side) * static_cast<double>(rows) * static_cast<double>(planes) >=
             region->state->device->properties.multiprocessors;
}

int acc2cuda_covers_nest(acc2cuda_region *region, int strip, acc2cuda_int x, acc2cuda_int y,
                         acc2cuda_int z) {
  constexpr acc2cuda_int mostOuterBlocks = 65535;
  if (!region->on_device || x > INT32_MAX || std::max(y, z) > mostOuterBlocks ||
      std::min({x, y, z}) < 1)
    return 0;
  return strip == 1 ||
         static_cast<uint64_t>(x * y * z) >= region->state->device->properties.threads();
}

int acc2cuda_fits_privates(acc2cuda_region *region, acc2cuda_size bytes) {
  // A warp for each of a multiprocessor's schedulers.
  constexpr size_t fewestThreads = 128;
  return region->on_device &&
         region->state->device->properties.sharedPerMultiprocessor >= fewestThreads * bytes;
}

int acc2cuda_too_few_outputs(acc2cuda_region *region, acc2cuda_int outputs, acc2cuda_int terms) {
  constexpr acc2cuda_int fewestTerms = 64;
  return region->on_device && (terms < 0 || terms >= fewestTerms) &&
         static_cast<uint64_t>(outputs) < region->state->device->properties.threads() / 2;
}

acc2cuda_copies acc2cuda_privatise(acc2cuda_region *region, acc2cuda_bounds array,
                                   acc2cuda_size element, acc2cuda_int trips,
                                   unsigned *shared_bytes) {
  // This much costs neither occupancy nor time.
  constexpr size_t freeBytes = 16 * KiB;
  constexpr size_t mostStaticBytes = 48 * KiB;
  constexpr size_t mostCopies = 32;
  const Address first = roundUp(addressOf(array.begin), element);
  if (!region->on_device || addressOf(array.end) < first + element)
    return {};
  const Properties &device = region->state->device->properties;
  const size_t length = (addressOf(array.end) - first) / element;
  const size_t bytes = length * element;
  // More copies mean fewer collisions, and pay once each cell gets some updates.
  const size_t perMultiprocessor = std::max<acc2cuda_int>(trips, 0) / device.multiprocessors;
  const size_t most =
      std::min(device.sharedPerMultiprocessor / 3,
               device.sharedPerBlock - std::min(device.sharedPerBlock, mostStaticBytes));
  const size_t spare = most - std::min<size_t>(*shared_bytes, most);
  // A short array does better in many small blocks, whose warps seldom collide with each other.
  const size_t budget =
      bytes <= freeBytes / 8
          ? freeBytes
          : std::max(freeBytes, std::min(spare, perMultiprocessor / 16 * element));
  const size_t count = std::clamp<size_t>(std::bit_floor(budget / bytes), 1, mostCopies);
  const size_t end = *shared_bytes + roundUp(count * bytes, 16);
  // Each block must clear its copy and add it to the array.
  const bool pays = bytes <= freeBytes || perMultiprocessor >= length;
  if (!pays || end + mostStaticBytes > device.sharedPerBlock)
    return {};
  return {pointerTo(first), static_cast<unsigned>(length), static_cast<unsigned>(count),
          std::exchange(*shared_bytes, static_cast<unsigned>(end))};
}
