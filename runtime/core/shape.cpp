// Chooses grids and blocks. A kernel strides over its loops, so only speed is at stake, unless it
// says ACC2CUDA_COVERS or names its block's size.

#include "core/needs.h"
#include "core/region.h"

#include <cstdarg>

namespace acc2cuda::runtime {
namespace {

using Count = uint64_t;
using Extent = std::array<Count, 3>;
using Axes = std::array<acc2cuda_axis, 3>;

// What the hardware allows.
constexpr Count warp = 32;
constexpr Count mostThreadsPerBlock = 1024;
constexpr Extent mostThreads = {1024, 1024, 64};
constexpr Extent mostBlocks = {INT32_MAX, 65535, 65535};

// What is chosen where the program does not say.
constexpr Count nestThreads = 256;
/// A block of several rows finds a stencil's neighbours in its own cache.
constexpr Count rowThreads = 64;
constexpr Count gangThreads = 128;
constexpr Count segmentThreads = ACC2CUDA_TILE_THREADS;
constexpr Count elementsPerLane = 4;
/// Private data may take this fraction of the device's memory.
constexpr size_t privateMemoryShare = 8;
/// One launch's work arrays may take this fraction of the heap, which other queues use too.
constexpr size_t workHeapShare = 4;

Count volume(const Extent &extent) { return extent[0] * extent[1] * extent[2]; }
Count divideUp(Count count, Count by) { return (count + by - 1) / by; }
bool isKnown(const acc2cuda_axis &axis) { return axis.trips >= 0; }
Count tripsOf(const acc2cuda_axis &axis) { return std::max<Count>(axis.trips, 1); }

Count requireSize(acc2cuda_int size, const char *what) {
  if (size < 0)
    fail(acc_error_invalid_argument, format("%s is %lld\nit must be 1 or more", what, size));
  return static_cast<Count>(size);
}

Axes readAxes(int rank, va_list arguments) {
  Axes axes = {acc2cuda_loop(1), acc2cuda_loop(1), acc2cuda_loop(1)};
  for (acc2cuda_axis &axis : std::span(axes).first(std::min<size_t>(rank, axes.size()))) {
    axis = va_arg(arguments, acc2cuda_axis);
    requireSize(axis.blocks, "the number of gangs");
    requireSize(axis.threads, "the vector length");
  }
  return axes;
}

/// The most threads for a block, a power of two.
Count threadLimit(const Properties &device, const acc2cuda_needs &needs) {
  Count limit = mostThreadsPerBlock;
  if (needs.max_threads > 0)
    limit = std::min<Count>(limit, needs.max_threads);
  if (needs.bytes_per_thread != 0)
    limit = std::min<Count>(limit, device.memory / privateMemoryShare / needs.bytes_per_thread);
  return std::bit_floor(std::max<Count>(limit, 1));
}

/// How many blocks a multiprocessor has the shared memory for.
Count blocksByShared(const Properties &device, const acc2cuda_needs &needs) {
  return std::clamp<Count>(device.sharedPerMultiprocessor / (needs.shared_bytes + KiB), 1,
                           device.blocksPerMultiprocessor);
}

Count residentBlocks(const Properties &device, const acc2cuda_needs &needs, Count threads) {
  return device.multiprocessors * std::clamp<Count>(device.threadsPerMultiprocessor / threads, 1,
                                                    blocksByShared(device, needs));
}

Extent nestBlock(const Properties &device, const acc2cuda_needs &needs, Axes axes) {
  const Count limit = threadLimit(device, needs);
  // Smaller blocks bring a short loop to more multiprocessors.
  const bool isShort = isKnown(axes[0]) && axes[1].trips == 1 && axes[2].trips == 1 &&
                       tripsOf(axes[0]) < nestThreads * device.multiprocessors;
  // Where shared memory allows few blocks, they must be large.
  const Count toFill =
      std::bit_ceil(divideUp(device.threadsPerMultiprocessor, blocksByShared(device, needs)));
  const Count total = std::min(isShort ? nestThreads / 2 : std::max(nestThreads, toFill), limit);
  // Nor can a vector length stand, if there is the shared memory for one block of it.
  if (blocksByShared(device, needs) < 4 && axes[0].threads > 1)
    axes[0].threads = 0;
  Extent block = {1, 1, 1};
  const auto grow = [&](size_t i, Count wanted, Count total) {
    const Count room = std::max<Count>(total / (volume(block) / block[i]), 1);
    block[i] = std::min({wanted, room, mostThreads[i]});
  };
  for (size_t i = 0; i < axes.size(); ++i)
    if (axes[i].threads != 0)
      grow(i, std::bit_floor(static_cast<Count>(axes[i].threads)), limit);

  const auto enough = [&](size_t i, Count most) {
    return isKnown(axes[i]) ? std::bit_ceil(std::min(tripsOf(axes[i]), most)) : most;
  };
  if (axes[0].threads == 0)
    grow(0, isKnown(axes[0]) ? enough(0, rowThreads) : warp, total);
  // Then x takes what the outer axes have left.
  for (const size_t i : {1, 2, 0})
    if (axes[i].threads == 0)
      grow(i, enough(i, total), total);
  return block;
}

Extent gangBlock(const acc2cuda_needs &needs, Count workers, Count lanes, Count limit) {
  const bool synchronises = (needs.flags & ACC2CUDA_SYNCHRONISES) != 0;
  if (lanes == 0)
    lanes = workers == 1 ? gangThreads : warp;
  if ((needs.flags & ACC2CUDA_ANY_LANES) && workers == 1 && lanes <= limit)
    return {lanes, 1, 1};
  lanes = std::min(std::bit_floor(lanes), limit);
  if (workers == 0)
    workers = synchronises && lanes > warp ? 1 : std::max<Count>(gangThreads / lanes, 1);
  workers = std::min(std::bit_floor(workers), limit);
  while (lanes > warp && (lanes * workers > limit || (synchronises && workers > 1)))
    lanes /= 2;
  return {lanes, std::min(workers, limit / lanes), 1};
}

/// Lowers the grid to `most` blocks, as far as the chosen axes allow, outermost first.
template <typename Chosen> void shrink(Extent &grid, Count most, Chosen chosen) {
  for (size_t i = grid.size(); i-- > 0 && volume(grid) > most;)
    if (chosen(i))
      grid[i] = std::max<Count>(most / (volume(grid) / grid[i]), 1);
}

/// A thread's set-up costs about as much as one light iteration: more in a nest, and most where it
/// must find its team. So a grid that fills the device many times gives it several iterations.
Count turnsFor(const acc2cuda_needs &needs, const Extent &grid, Count resident) {
  const Count waves = volume(grid) / resident;
  if (needs.turns != 0)
    return std::clamp<Count>(waves, 1, needs.turns);
  if (needs.flags & ACC2CUDA_SYNCHRONISES)
    return std::clamp<Count>(waves / 4, 1, 16);
  if (grid[1] * grid[2] > 1)
    return std::clamp<Count>(waves / 2, 1, 4);
  return waves >= 8 ? 2 : 1;
}

/// How many blocks have room for their private data and their routines' work arrays.
Count affordableBlocks(Device &device, const acc2cuda_needs &needs, Count threads) {
  Count blocks = UINT64_MAX;
  if (const size_t bytes = needs.bytes_per_gang + (needs.bytes_per_thread * threads); bytes != 0)
    blocks = device.properties.memory / privateMemoryShare / bytes;
  if (const size_t bytes = programNeeds.workBytes * threads;
      bytes != 0 && (needs.flags & ACC2CUDA_CALLS_ROUTINES) && !(needs.flags & ACC2CUDA_COVERS))
    blocks = std::min<Count>(blocks, device.backend->heapBytes() / workHeapShare / bytes);
  return blocks;
}

/// `perBlock` is how many iterations of each axis a block takes at a time.
acc2cuda_shape completeShape(const Region &region, const acc2cuda_needs &needs, const Axes &axes,
                             const Extent &block, const Extent &perBlock) {
  const Properties &device = region.device->properties;
  const Count resident = residentBlocks(device, needs, volume(block));
  const auto isAutomatic = [&](size_t i) { return axes[i].blocks == 0; };

  Extent grid = {1, 1, 1};
  for (size_t i = 0; i < axes.size(); ++i) {
    if (!isAutomatic(i))
      grid[i] = static_cast<Count>(axes[i].blocks);
    else if (isKnown(axes[i]))
      grid[i] = divideUp(tripsOf(axes[i]), perBlock[i]);
    grid[i] = std::min(grid[i], mostBlocks[i]);
  }
  for (size_t i = axes.size(); i-- > 0;)
    if (isAutomatic(i) && !isKnown(axes[i]))
      grid[i] = std::min(divideUp(resident, volume(grid)), mostBlocks[i]);

  // A block that is not resident would only add partial results or private data.
  const size_t privateBytes = needs.bytes_per_gang + (needs.bytes_per_thread * volume(block));
  const bool covers = (needs.flags & ACC2CUDA_COVERS) != 0;
  if ((needs.flags & ACC2CUDA_REDUCES) || privateBytes != 0) {
    // Light iterations that barely fill the device take less time than their partial results do.
    const bool isBrief = needs.turns > 1 && volume(grid) <= resident;
    shrink(grid, isBrief ? std::max<Count>(resident / 2, 1) : resident, isAutomatic);
  } else if (block[0] > 1 && !covers) {
    // Along x if that has the blocks to spare, and else along the next axis that has.
    Count turns = turnsFor(needs, grid, resident);
    for (size_t i = 0; i < axes.size() && turns > 1 && isAutomatic(i); ++i) {
      const Count before = std::exchange(grid[i], divideUp(grid[i], turns));
      turns /= divideUp(before, grid[i]);
    }
  }
  if (!covers)
    shrink(grid, device.automaticBlocks, isAutomatic);
  if (const Count most = affordableBlocks(*region.device, needs, volume(block));
      most != UINT64_MAX) {
    shrink(grid, most, isAutomatic);
    shrink(grid, most, [](size_t) { return true; });
  }

  acc2cuda_shape shape = {.shared_bytes = needs.shared_bytes};
  for (size_t i = 0; i < axes.size(); ++i) {
    shape.grid[i] = static_cast<unsigned>(grid[i]);
    shape.block[i] = static_cast<unsigned>(block[i]);
  }
  return shape;
}

/// The lanes for each output, where neighbouring terms lie together.
Count rowLanes(const Properties &device, Count outputs, acc2cuda_int terms) {
  const Count length = terms >= 0 ? terms : warp;
  // A lane takes 8 terms of a short row, and 16 of a long one. The checker needs two to see a race.
  Count lanes = std::clamp<Count>(std::bit_floor(length / (length < 256 ? 8 : 16)),
                                  device.emulated ? 2 : 1, segmentThreads);
  while (outputs * lanes < device.threads() &&
         lanes < std::min(terms >= 0 ? length / 2 : warp, segmentThreads))
    lanes *= 2;
  // More than a warp is a whole block, which must not be small.
  return lanes == 2 * warp ? warp : lanes;
}

/// How many blocks share each output, which costs another launch.
Count partsFor(Count blocks, Count resident, Count turns) {
  constexpr Count fewestTurns = 8;
  constexpr Count mostParts = 1024;
  if (blocks >= resident || turns < 8 * fewestTurns)
    return 1;
  return std::min({std::bit_ceil(divideUp(2 * resident, blocks)),
                   std::bit_floor(turns / fewestTurns), mostParts});
}

constexpr acc2cuda_shape oneThread = {{1, 1, 1}, {1, 1, 1}};

} // namespace
} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

acc2cuda_shape acc2cuda_nest_shape(acc2cuda_region *region, acc2cuda_needs needs, int rank, ...) {
  if (!region->on_device)
    return oneThread;
  va_list arguments;
  va_start(arguments, rank);
  Axes axes = readAxes(rank, arguments);
  va_end(arguments);
  for (acc2cuda_axis &axis : axes)
    if (axis.trips == 1)
      axis = acc2cuda_loop(1);
  const Properties &device = region->state->device->properties;
  const Extent block = nestBlock(device, needs, axes);
  return completeShape(*region->state, needs, axes, block, block);
}

int acc2cuda_lanes_for(acc2cuda_region * /*region*/, acc2cuda_int trips) {
  return static_cast<int>(std::bit_ceil<Count>(std::clamp<acc2cuda_int>(trips, warp, gangThreads)));
}

int acc2cuda_row_lanes(acc2cuda_region *region, const volatile void *array, acc2cuda_size element,
                       acc2cuda_int rows) {
  const acc2cuda_bounds bounds = acc2cuda_mapped_bounds(region, array, 1);
  const auto elements = static_cast<Count>(bounds.end - bounds.begin) / element;
  if (elements == 0 || rows < 1)
    return warp;
  return static_cast<int>(
      std::clamp<Count>(std::bit_ceil(elements / rows / elementsPerLane), 2, warp));
}

acc2cuda_shape acc2cuda_gang_shape(acc2cuda_region *region, acc2cuda_needs needs,
                                   acc2cuda_int workers, acc2cuda_int lanes, int rank, ...) {
  if (!region->on_device)
    return oneThread;
  va_list arguments;
  va_start(arguments, rank);
  const Axes axes = readAxes(rank, arguments);
  va_end(arguments);
  const Properties &device = region->state->device->properties;
  const Extent block =
      gangBlock(needs, requireSize(workers, "the number of workers"),
                requireSize(lanes, "the vector length"), threadLimit(device, needs));
  if ((needs.flags & ACC2CUDA_ASKS_INDEX) && workers == 1 && std::cmp_less(block[0], lanes))
    fail(acc_error_invalid_argument, format("the region asks for its threads' indices, and for a "
                                            "vector length of %lld, which it cannot have\n"
                                            "give it a power of two of at most %d",
                                            lanes, static_cast<int>(threadLimit(device, needs))));
  Extent perGang = {};
  for (size_t i = 0; i < axes.size(); ++i)
    perGang[i] = axes[i].threads != 0 ? static_cast<Count>(axes[i].threads) : volume(block);
  return completeShape(*region->state, needs, axes, block, perGang);
}

acc2cuda_shape acc2cuda_segmented_shape(acc2cuda_region *region, acc2cuda_needs needs,
                                        int lanes_along_x, acc2cuda_int outputs,
                                        acc2cuda_int terms) {
  if (!region->on_device)
    return oneThread;
  const Properties &device = region->state->device->properties;
  const Count count = std::max<acc2cuda_int>(outputs, 1);
  Count across = std::min(std::bit_ceil(count), warp);
  Count lanes = segmentThreads / across;
  if (lanes_along_x) {
    lanes = rowLanes(device, count, terms);
    across = lanes > warp ? 1 : segmentThreads / lanes;
  }
  const Extent block = lanes_along_x ? Extent{lanes, across, 1} : Extent{across, lanes, 1};
  const Count blocks = divideUp(count, across);
  const Count parts = partsFor(blocks, residentBlocks(device, needs, volume(block)),
                               std::max<acc2cuda_int>(terms, 0) / lanes);
  needs.turns = terms >= 0 && static_cast<Count>(terms) < 12 * lanes ? 4 : 1;
  const Axes axes = {acc2cuda_sized(outputs, parts > 1 ? static_cast<acc2cuda_int>(blocks) : 0, 0),
                     acc2cuda_sized(1, static_cast<acc2cuda_int>(parts), 0), acc2cuda_loop(1)};
  return completeShape(*region->state, needs, axes, block, {across, 1, 1});
}
