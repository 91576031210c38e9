// Keeps freed blocks for reuse up to a limit, and gives CUDA the rest back. cudaFree waits for the
// device, so an asynchronous queue leaves that for later.

#include "cuda/allocator.h"

#include "cuda/capture.h"

namespace acc2cuda::runtime::cuda {
namespace {

// The fractions of the device's memory that may lie idle: at first, and for a loop that needs more.
constexpr size_t firstShare = 64;
constexpr size_t highestShare = 8;

/// With this many blocks of the right size still in use by other streams, a stream waits for the
/// first. A host that runs far ahead would otherwise allocate for every step.
constexpr int mostInFlight = 4;

/// Whether a block of `room` bytes, which is no less, would waste little.
bool fits(size_t bytes, size_t room) { return room - bytes <= bytes / 4; }

} // namespace

Allocator::Allocator(int device, size_t deviceBytes)
    : device(device), highestLimit(deviceBytes / highestShare), limit(deviceBytes / firstShare) {}

Address Allocator::allocate(size_t bytes, cudaStream_t stream) {
  const std::scoped_lock lock(mutex);
  const BesideCapture beside;
  // A graph cannot wait for the work that a block is left from.
  if (const Address memory = isCapturing(stream) ? 0 : reuse(bytes, stream))
    return memory;
  freeOrphans();
  const size_t missed = bytes <= highestLimit ? std::min(bytes, givenBack) : 0;
  givenBack -= missed;
  limit = std::min(limit + missed, highestLimit);

  // An array that keeps growing gets room to grow, as long as the cache could hold that.
  if (const auto next = bySize.lower_bound(bytes);
      next != bySize.begin() && fits(std::prev(next)->first, bytes) && bytes <= limit)
    bytes += bytes / 4;

  void *memory = nullptr;
  const cudaError_t error = cudaMalloc(&memory, bytes);
  // The program's static destructors may run after CUDA's.
  if (error == cudaErrorCudartUnloading)
    failCall(device, error, "allocating memory");
  // CUDA calls a size beyond its address space invalid.
  if (!checkRoom(device, error == cudaErrorInvalidValue ? cudaErrorMemoryAllocation : error))
    return 0;
  sizes.emplace(addressOf(memory), bytes);
  return addressOf(memory);
}

Address Allocator::reuse(size_t bytes, cudaStream_t stream) {
  const auto first = bySize.lower_bound(bytes);
  int inFlight = 0;
  for (auto entry = first; entry != bySize.end() && fits(bytes, entry->first); ++entry) {
    Idle &block = *entry->second;
    if (block.stream == stream || checkDone(device, cudaEventQuery(eventOf(block))))
      return take(entry);
    if (++inFlight == mostInFlight) {
      check(device, cudaStreamWaitEvent(stream, first->second->event, cudaEventWaitDefault),
            "allocating memory");
      return take(first);
    }
  }
  return 0;
}

Address Allocator::take(BySize::iterator entry) {
  const Idle block = *entry->second;
  idle.erase(entry->second);
  bySize.erase(entry);
  idleTotal -= block.bytes;
  if (block.event)
    spareEvents.push_back(block.event);
  return block.memory;
}

cudaEvent_t Allocator::eventOf(Idle &block) {
  if (block.event)
    return block.event;
  if (spareEvents.empty())
    check(device, cudaEventCreateWithFlags(&spareEvents.emplace_back(), cudaEventDisableTiming),
          "creating an event");
  block.event = spareEvents.back();
  spareEvents.pop_back();
  check(device, cudaEventRecord(block.event, block.stream), "freeing memory");
  return block.event;
}

void Allocator::release(Address memory, cudaStream_t stream) {
  if (isCapturing(stream)) {
    keepWithGraph(device, stream, [this, memory] {
      const std::scoped_lock lock(orphansMutex);
      orphans.push_back(memory);
    });
    return;
  }
  const std::scoped_lock lock(mutex);
  const size_t bytes = sizes.at(memory);
  // One that is over the limit goes first, and so alone.
  const auto block =
      idle.insert(bytes > limit ? idle.begin() : idle.end(), {memory, bytes, stream});
  bySize.emplace(bytes, block);
  idleTotal += bytes;
  if (stream)
    eventOf(*block);
  else
    shrinkTo(limit);
}

void Allocator::shed() {
  const std::scoped_lock lock(mutex);
  shrinkTo(limit);
}

void Allocator::shrinkTo(size_t bytes) {
  while (idleTotal > bytes) {
    const OnDevice current(device);
    const BesideCapture beside;
    Idle &oldest = idle.front();
    check(device, cudaEventSynchronize(eventOf(oldest)), "waiting for its work");
    givenBack += oldest.bytes <= highestLimit ? oldest.bytes : 0;
    auto entry = bySize.lower_bound(oldest.bytes);
    while (entry->second != idle.begin())
      ++entry;
    giveBack(take(entry));
  }
}

void Allocator::freeOrphans() {
  const BesideCapture beside;
  std::unique_lock lock(orphansMutex);
  const std::vector<Address> unused = std::exchange(orphans, {});
  lock.unlock();
  for (const Address memory : unused)
    giveBack(memory);
}

void Allocator::giveBack(Address memory) {
  sizes.erase(memory);
  check(device, cudaFree(pointerTo(memory)), "freeing memory");
}

void Allocator::trim() {
  const std::scoped_lock lock(mutex);
  shrinkTo(0);
  freeOrphans();
  givenBack = 0;
}

size_t Allocator::idleBytes() {
  const std::scoped_lock lock(mutex);
  const BesideCapture beside;
  size_t bytes = 0;
  for (const Idle &block : idle)
    if (!block.stream || checkDone(device, cudaEventQuery(block.event)))
      bytes += block.bytes;
  return bytes;
}

} // namespace acc2cuda::runtime::cuda
