// Orders work among a device's queues, and the reuse of memory after that work.

#include "core/device.h"

#include "core/events.h"
#include "core/futures.h"
#include "core/managed_heap.h"
#include "core/poison.h"

#include <span>

namespace acc2cuda::runtime {

void Queue::remember(const Launch &launch) {
  for (const Launch &known : std::span(launches).first(std::min(launchCount, launches.size())))
    if (known.kernel == launch.kernel && known.site.line == launch.site.line)
      return;
  launches[launchCount++ % launches.size()] = launch;
}

Device::Device(int number) : number(number), properties(backend::properties(number)) {}

void Device::initialise() {
  if (initialised)
    return;
  const EventSpan event({.type = acc_ev_device_init_start, .device = this});
  if (!backend || backend->wasReset()) {
    if (backend && heapIsManaged())
      fail(acc_error_device_init, "cudaDeviceReset has destroyed the heap of -gpu=managed\n"
                                  "call acc_shutdown in its place");
    if (backend)
      resetBackends.push_back(std::move(backend));
    backend = backend::open(number);
  }
  isOpen = true;
  initialised = true;
}

void Device::noticeReset() {
  if (!isOpen || !backend->wasReset())
    return;
  const std::scoped_lock lock(mutex);
  if (!isOpen.exchange(false))
    return;
  initialised = false;
  while (table.size() != 0)
    table.erase(table.all().front());
  emptyArrays.clear();
  forgetBlocks();
  sync = {};
  // Regions that are still open point to them.
  for (auto &[async, queue] : queues)
    queue = {.number = async};
  busy.clear();
  ownSyncWork = 0;
  releases = nullptr;
  resultSlots.clear();
  for (const Futures *each : std::exchange(spareFutures, {}))
    delete each;
  for (auto &[host, binding] : bindings)
    binding.value = 0;
  batches.abandonGraphs();
  knownGlobals = 0;
  ++generation;
}

void Device::forgetBlocks() {
  for (const auto &[memory, bytes] : std::exchange(blocks, {}))
    lostBlocks.insert(memory);
}

// The context and its streams stay, since the program's own CUDA code may be using them.
void Device::shutDown() {
  if (!initialised)
    return;
  const EventSpan event({.type = acc_ev_device_shutdown_start, .device = this});
  waitForAll(WaitReason::Implicit);
  const std::scoped_lock lock(mutex);
  while (table.size() != 0)
    erase(table.all().front(), sync);
  emptyArrays.clear();
  for (const auto &[memory, bytes] : blocks) {
    release(memory, sync);
    emit({.type = acc_ev_free, .device = this, .data = {.bytes = bytes, .device = memory}});
  }
  forgetBlocks();
  const auto releaseWorkspace = [&](Queue &queue) {
    if (queue.workspace)
      release(std::exchange(queue.workspace, 0), sync);
  };
  releaseWorkspace(sync);
  for (auto &[async, queue] : queues)
    releaseWorkspace(queue);
  for (Futures *each : spareFutures)
    each->releaseSlots();
  batches.dropGraphs();
  backend->wait(sync.stream);
  backend->trim();
  knownGlobals = 0;
  ++generation;
  initialised = false;
}

Queue &Device::queue(int async) {
  if (async == acc_async_sync)
    return sync;
  Queue &found = queues[async];
  if (!found.stream && !found.borrowed) {
    found.number = async;
    found.stream = backend->createStream();
  }
  return found;
}

void Device::countWork(Queue &queue) {
  ++operations;
  if (&queue == &sync) {
    ownSyncWork = ++sync.submitted;
    return;
  }
  if (sync.submitted != sync.finished && queue.followedSync != sync.submitted) {
    batches.send();
    backend->follow(queue.stream, *backend, sync.stream);
    queue.followedSync = sync.submitted;
  }
  if (!queue.busy())
    busy.push_back(&queue);
  ++queue.submitted;
}

Stream Device::submit(Queue &queue) {
  batches.send();
  countWork(queue);
  return queue.stream;
}

// The program may capture a stream that it has, or one that follows it, so a launch there goes at
// once.
void Device::launch(Queue &queue, const LaunchOrigin &origin, const acc2cuda_shape &shape,
                    const acc2cuda_kernel &kernel, bool mayHold) {
  countWork(queue);
  queue.remember({kernel.name, origin.site});
  const bool isOurs = !queue.borrowed &&
                      (&queue == &sync || (!queue.exposed && !backend->isCapturing(queue.stream)));
  batches.launch(queue, origin, shape, kernel, mayHold && isOurs && !properties.isChecked);
}

void Device::sendLaunches() {
  const std::scoped_lock lock(mutex);
  batches.send();
}

void Device::expose(Queue &queue) {
  batches.send();
  if (queue.downloads)
    wait(queue, WaitReason::Implicit);
  if (&queue != &sync && !queue.busy())
    busy.push_back(&queue);
  queue.exposed = true;
}

void Device::finish(Queue &queue, uint64_t submitted) {
  const std::scoped_lock lock(mutex);
  queue.finished = std::max(queue.finished, submitted);
  if (queue.finished == queue.submitted) {
    queue.launchCount = 0;
    queue.downloads = false;
    queue.scalarsInFlight.clear();
  }
  if (&queue != &sync && !queue.busy())
    std::erase(busy, &queue);
  if (std::ranges::all_of(busy,
                          [](const Queue *each) { return each->submitted == each->finished; }))
    backend->shed();
}

void Device::wait(Queue &queue, WaitReason reason) {
  ++operations;
  sendLaunches();
  const EventSpan event({.type = acc_ev_wait_start,
                         .implicit = reason == WaitReason::Implicit,
                         .device = this,
                         .queue = &queue});
  std::unique_lock lock(mutex);
  // Another thread may have launched meanwhile.
  batches.send();
  const uint64_t submitted = queue.submitted;
  Stream stream = queue.stream;
  lock.unlock();
  backend->wait(stream);
  finish(queue, submitted);
}

void Device::waitForAll(WaitReason reason) {
  std::unique_lock lock(mutex);
  std::vector<Queue *> waited = busy;
  if (sync.busy())
    waited.push_back(&sync);
  lock.unlock();
  for (Queue *queue : waited)
    wait(*queue, reason);
}

bool Device::test(Queue &queue) {
  const std::scoped_lock lock(mutex);
  batches.send();
  if (!backend->isIdle(queue.stream))
    return false;
  finish(queue, queue.submitted);
  return true;
}

void Device::settle() {
  std::unique_lock lock(mutex);
  const bool unsettled = ownSyncWork > sync.finished;
  lock.unlock();
  if (unsettled)
    wait(sync, WaitReason::Implicit);
}

std::string Device::describeUnfinished() {
  std::string text;
  const auto describeQueue = [&](const Queue &queue) {
    const size_t kept = std::min(queue.launchCount, queue.launches.size());
    for (const Launch &launch : std::span(queue.launches).first(kept)) {
      text += format("\nit may come from kernel %s, of %s", launch.kernel,
                     describe(launch.site).c_str());
      if (&queue != &sync)
        text += format(", on queue %d", queue.number);
      text += describePoison(launch.site);
    }
    if (kept < queue.launchCount)
      text += "\nor from an earlier kernel there";
  };
  describeQueue(sync);
  for (const Queue *queue : busy)
    describeQueue(*queue);
  return text;
}

Address Device::tryToAllocate(size_t bytes, Queue &queue) {
  noteBlock(bytes);
  if (const Address memory = backend->allocate(bytes, submit(queue)))
    return memory;
  trim();
  return backend->allocate(bytes, submit(queue));
}

void Device::trim() {
  // Some may be waiting to be released behind queued work.
  waitForAll(WaitReason::Implicit);
  if (releases)
    backend->wait(releases);
  backend->trim();
}

Address Device::allocate(const char *name, size_t bytes, Queue &queue) {
  const Address memory = tryToAllocate(bytes, queue);
  if (!memory)
    failToAllocate(name, bytes);
  return memory;
}

void Device::release(Address memory, Queue &user) {
  batches.send();
  if (busy.empty()) {
    backend->release(memory, sync.stream);
    return;
  }
  // It then lasts as long as the graph.
  for (const Queue *queue : busy)
    if (!queue->mayBeGone() && backend->isCapturing(queue->stream)) {
      backend->release(memory, queue->stream);
      return;
    }
  if (busy.size() == 1 && busy.front() == &user && !user.borrowed) {
    backend->release(memory, submit(user));
    return;
  }
  if (!releases)
    releases = backend->createStream();
  const auto releaseAfter = [&](Queue &queue) {
    if (queue.mayBeGone())
      return;
    if (queue.exposed || queue.beforeReleases != queue.submitted)
      backend->follow(releases, *backend, queue.stream);
    queue.beforeReleases = queue.submitted;
  };
  releaseAfter(sync);
  for (Queue *queue : busy)
    releaseAfter(*queue);
  backend->release(memory, releases);
  if (&user == &sync)
    backend->shed();
}

void Device::failToAllocate(const char *name, size_t bytes) {
  std::vector<const Mapping *> largest;
  size_t present = 0;
  for (const Mapping &mapping : table.all()) {
    largest.push_back(&mapping);
    present += mapping.host.size();
  }
  std::ranges::sort(largest, std::greater(), [](const Mapping *m) { return m->host.size(); });
  largest.resize(std::min<size_t>(largest.size(), 5));
  std::string message = format("out of memory on device %d: %s needs %zu bytes\n"
                               "%zu of the device's %zu bytes are free; present data takes %zu",
                               number, describeData(name).c_str(), bytes, backend->freeMemory(),
                               properties.memory, present);
  for (const Mapping *mapping : largest)
    message += "\npresent: " + describe(*mapping);
  fail(acc_error_out_of_memory,
       message + "\nmap a smaller section, or use 'exit data' on what is no longer needed");
}

Address Device::blockHolding(Address address) const {
  const auto next = blocks.upper_bound(address);
  if (next == blocks.begin())
    return 0;
  const auto [begin, bytes] = *std::prev(next);
  return address - begin < bytes ? begin : 0;
}

Address Device::takeResultSlot() {
  if (resultSlots.empty()) {
    constexpr size_t pageBytes = 32 * resultSlotBytes;
    const Address page = backend::allocateShared(number, MemoryKind::Pinned, pageBytes);
    if (!page)
      return 0;
    for (size_t offset = 0; offset < pageBytes; offset += resultSlotBytes)
      resultSlots.push_back(page + offset);
  }
  const Address slot = resultSlots.back();
  resultSlots.pop_back();
  return slot;
}

void Device::noteChange(const Mapping &mapping) {
  const auto next = bindings.lower_bound(mapping.host.begin);
  bindingsStale |=
      (next != bindings.end() && next->first < mapping.host.end) || bindings.contains(mapping.base);
}

Mapping &Device::insert(Mapping mapping) {
  noteChange(mapping);
  emit({.type = acc_ev_create,
        .device = this,
        .data = {mapping.name, mapping.host.size(), mapping.host.begin, mapping.device,
                 mapping.base}});
  return table.insert(std::move(mapping));
}

void Device::erase(Mapping &mapping, Queue &user) {
  noteChange(mapping);
  const DataDetails data = {mapping.name, mapping.host.size(), mapping.host.begin, mapping.device};
  const Storage storage = mapping.storage;
  const std::shared_ptr<const Room> room = mapping.room;
  table.erase(mapping);
  emit({.type = acc_ev_delete, .device = this, .data = data});
  const Address memory = data.device - (data.host % keptAlignment);
  if (storage == Storage::Result) {
    resultSlots.push_back(memory);
  } else if (room) {
    if (room.use_count() > 1)
      return;
    release(room->device - (room->host.begin % keptAlignment), user);
    emit({.type = acc_ev_free,
          .device = this,
          .data = {data.name, room->host.size(), room->host.begin, room->device}});
  } else if (storage == Storage::Owned) {
    release(memory, user);
    emit({.type = acc_ev_free, .device = this, .data = data});
  }
}

} // namespace acc2cuda::runtime
