// Launches kernels, and provides the memory that they need for a while.

#include "core/comparison.h"
#include "core/globals.h"
#include "core/transfer.h"

#include <cfenv>

namespace acc2cuda::runtime {
namespace {

constexpr size_t strideUnit = 16;

size_t volume(const unsigned (&extent)[3]) { return size_t{extent[0]} * extent[1] * extent[2]; }

/// A temporary with a part for each of `count` gangs, workers or threads.
Address allocateForEach(Region &region, const char *purpose, size_t count, size_t bytesEach) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, bytesEach, &bytes))
    region.device->failToAllocate(purpose, SIZE_MAX);
  return region.allocateTemporary(purpose, bytes);
}

/// The same for the next launch alone, so that a loop of launches takes no more than one.
Address scratchForEach(Region &region, Range &kept, const char *purpose, size_t count,
                       size_t bytesEach) {
  if (bytesEach > kept.size() / count) {
    const Address memory = allocateForEach(region, purpose, count, bytesEach);
    kept = {memory, memory + (count * bytesEach)};
  }
  return kept.begin;
}

} // namespace
} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

void *acc2cuda_temporary(acc2cuda_region *region, const volatile void *initial,
                         acc2cuda_size bytes) {
  if (!region->on_device)
    return pointerTo(addressOf(initial));
  Region &state = *region->state;
  const std::scoped_lock lock(state.device->mutex);
  const Address memory = state.allocateTemporary("private data", bytes);
  if (initial && bytes != 0)
    store(state, memory, pointerTo(addressOf(initial)), bytes);
  return pointerTo(memory);
}

void acc2cuda_fetch(acc2cuda_region *region, void *value, const void *temporary,
                    acc2cuda_size bytes) {
  Region &state = *region->state;
  std::unique_lock lock(state.device->mutex);
  state.device->backend->copy({Direction::ToHost, addressOf(value), addressOf(temporary), {bytes}},
                              Pageable::Block, state.submit());
  lock.unlock();
  state.wait();
}

// A queue runs one kernel at a time, so its kernels share one workspace. A graph may run anywhere.
acc2cuda_workspace acc2cuda_reduction_workspace(acc2cuda_region *region, acc2cuda_shape shape,
                                                acc2cuda_size bytes_per_gang) {
  if (!region->on_device)
    return {};
  constexpr size_t zerosOffset = 256;
  constexpr size_t headBytes = zerosOffset + ACC2CUDA_ZERO_BYTES;
  constexpr size_t partialBytes = 256 * KiB;
  const char *const purpose = "the partial results of a reduction";
  Region &state = *region->state;
  const std::scoped_lock lock(state.device->mutex);
  const bool isCaptured = state.device->backend->isCapturing(state.queue->stream);
  Address workspace = isCaptured ? 0 : state.queue->workspace;
  if (!workspace) {
    workspace = state.device->allocate(purpose, headBytes + partialBytes, *state.queue);
    (isCaptured ? state.temporaries.emplace_back() : state.queue->workspace) = workspace;
    state.device->backend->zero(workspace, headBytes, state.submit());
  }
  const size_t gangs = volume(shape.grid);
  const size_t stride = roundUp(bytes_per_gang, strideUnit);
  const Address partials = stride <= partialBytes / gangs
                               ? workspace + headBytes
                               : scratchForEach(state, state.scratch[0], purpose, gangs, stride);
  return {static_cast<unsigned *>(pointerTo(workspace)), pointerTo(partials),
          pointerTo(workspace + zerosOffset)};
}

void *acc2cuda_phase_partials(acc2cuda_region *region, acc2cuda_shape shape,
                              acc2cuda_size bytes_per_gang) {
  Region &state = *region->state;
  const std::scoped_lock lock(state.device->mutex);
  return pointerTo(scratchForEach(state, state.scratch[1], "the partial results of a reduction",
                                  volume(shape.grid), bytes_per_gang));
}

acc2cuda_storage acc2cuda_private_storage(acc2cuda_region *region, acc2cuda_shape shape, int owner,
                                          acc2cuda_size bytes) {
  if (!region->on_device)
    return {};
  size_t owners = volume(shape.grid);
  if (owner == ACC2CUDA_PER_WORKER)
    owners *= size_t{shape.block[1]} * shape.block[2];
  else if (owner == ACC2CUDA_PER_THREAD)
    owners *= volume(shape.block);
  Region &state = *region->state;
  const std::scoped_lock lock(state.device->mutex);
  if (bytes > state.device->properties.memory)
    state.device->failToAllocate("private data", bytes);
  const size_t stride = roundUp(bytes, strideUnit);
  return {pointerTo(allocateForEach(state, "private data", owners, stride)), stride};
}

void acc2cuda_launch(acc2cuda_region *region, acc2cuda_shape shape, const acc2cuda_kernel *kernel) {
  if (!region->on_device)
    return;
  Region &state = *region->state;
  Device &device = *state.device;
  if (std::fegetround() != FE_TONEAREST)
    fail(acc_error_execution, "the program has changed the rounding mode, and the device always "
                              "rounds to nearest; call fesetround(FE_TONEAREST) before the region");
  state.entryEvent.finish();
  const std::scoped_lock lock(device.mutex);
  refreshBindings(device);
  if (state.comparison)
    state.comparison->beforeLaunch();
  const bool mayHold = thisThread.deferring > 0 && !state.comparison && !alwaysSynchronous();
  if (mayHold)
    thisThread.holdingOn = &device;
  state.inFlight = true;
  device.launch(*state.queue, {state.site, state.construct}, shape, *kernel, mayHold);
}
