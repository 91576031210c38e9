// Begins and ends regions, and makes them wait.

#include "core/region.h"

#include "core/comparison.h"
#include "core/data.h"
#include "core/managed_heap.h"
#include "core/unified.h"

#include <pthread.h>
#include <string_view>

namespace acc2cuda::runtime {
namespace {

/// With a managed heap, a kernel can reach host data through any pointer that it finds.
bool canRunAhead(const Region &region) {
  return !alwaysSynchronous() && !heapIsManaged() && !region.device->borrowsHostMemory;
}

acc_construct_t constructOf(std::string_view directive) {
  static constexpr std::array<std::pair<std::string_view, acc_construct_t>, 13> constructs = {
      {{"parallel", acc_construct_parallel},
       {"kernels", acc_construct_kernels},
       {"serial", acc_construct_serial},
       {"data", acc_construct_data},
       {"update", acc_construct_update},
       {"wait", acc_construct_wait},
       {"enter", acc_construct_enter_data},
       {"exit", acc_construct_exit_data},
       {"host_data", acc_construct_host_data},
       {"declare", acc_construct_declare},
       {"init", acc_construct_init},
       {"shutdown", acc_construct_shutdown},
       {"set", acc_construct_set}}};
  for (const auto &[word, construct] : constructs)
    if (directive.starts_with(word))
      return construct;
  return acc_construct_runtime_api;
}

void deleteSpareRegions(void * /*unused*/) {
  while (thisThread.spare)
    delete std::exchange(thisThread.spare, thisThread.spare->outer);
}

/// A key's destructor runs after those of thread_local objects, which may hold directives.
void deleteSpareRegionsAtThreadExit() {
  static const pthread_key_t key = [] {
    pthread_key_t created = 0;
    pthread_key_create(&created, deleteSpareRegions);
    return created;
  }();
  pthread_setspecific(key, &thisThread);
}

Region &open(const Site &site) {
  static std::atomic<uint64_t> regions = 0;
  // Generated code does not say when a data construct's last clause is done.
  if (thisThread.innermost)
    thisThread.innermost->entryEvent.finish();
  Region *region = thisThread.spare;
  if (region) {
    thisThread.spare = region->outer;
  } else {
    region = new Region;
    deleteSpareRegionsAtThreadExit();
  }
  region->site = site;
  region->construct = constructOf(site.directive);
  region->serial = regions.fetch_add(1, std::memory_order_relaxed) + 1;
  region->outer = std::exchange(thisThread.innermost, region);
  return *region;
}

void close(Region &region) {
  region.wholeEvent.finish();
  region.device = nullptr;
  region.queue = nullptr;
  region.items.clear();
  region.structs.clear();
  region.loneScalars.clear();
  region.storedBounds.clear();
  region.hasOffsetItems = false;
  region.temporaries.clear();
  region.scratch = {};
  region.inFlight = region.touchesHost = region.sharesMemory = false;
  thisThread.innermost = region.outer;
  region.outer = std::exchange(thisThread.spare, &region);
}

void startEvents(Region &region) {
  if (region.computes())
    region.wholeEvent.start({.type = acc_ev_compute_construct_start});
  else if (region.construct == acc_construct_update)
    region.wholeEvent.start({.type = acc_ev_update_start});
  else if (region.construct == acc_construct_enter_data)
    region.wholeEvent.start({.type = acc_ev_enter_data_start});
  else if (region.construct == acc_construct_exit_data)
    region.wholeEvent.start({.type = acc_ev_exit_data_start});
}

/// The device that a wait clause names, or null if nothing can be queued there.
Device *deviceToWaitFor(const Region &region, int number) {
  // A false condition cancels a directive, but only moves a compute construct to the host.
  if (!region.device && (!region.computes() || currentDeviceType() == acc_device_host))
    return nullptr;
  if (number == ACC2CUDA_CURRENT_DEVICE && region.device)
    return region.device;
  Device &device =
      deviceNumbered(number == ACC2CUDA_CURRENT_DEVICE ? currentDeviceNumber() : number);
  return device.initialised ? &device : nullptr;
}

void waitFor(Region &region, Device &owner, Queue &queue) {
  if (!region.device || region.synchronous()) {
    owner.wait(queue, WaitReason::Explicit);
    return;
  }
  if (&queue == region.queue)
    return;
  std::unique_lock ownerLock(owner.mutex);
  if (!queue.busy())
    return;
  owner.sendLaunches();
  Stream earlier = queue.stream;
  const bool downloads = queue.downloads;
  ownerLock.unlock();
  std::unique_lock lock(region.device->mutex);
  if (downloads && region.queue->exposed) {
    lock.unlock();
    owner.wait(queue, WaitReason::Implicit);
    return;
  }
  region.device->backend->follow(region.submit(), *owner.backend, earlier);
  region.queue->downloads |= downloads;
}

void waitForQueue(Region &region, int deviceNumber, int queueNumber) {
  Device *device = deviceToWaitFor(region, deviceNumber);
  if (!device)
    return;
  std::unique_lock lock(device->mutex);
  Queue &queue = device->queue(queueNumber);
  lock.unlock();
  waitFor(region, *device, queue);
}

void waitOrRunAhead(Region &region) {
  const bool runsAhead = thisThread.deferring > 0 && !region.touchesHost && canRunAhead(region);
  if (runsAhead) {
    if (region.inFlight)
      thisThread.deferredOn = region.device;
  } else if (region.inFlight) {
    region.wait();
    if (thisThread.deferredOn == region.device)
      thisThread.deferredOn = nullptr;
  } else if (region.computes()) {
    // The regions before this one left their wait to it, though it has launched nothing.
    acc2cuda_synchronise();
  }
}

void finishOnDevice(Region &region) {
  Device &device = *region.device;
  region.entryEvent.finish();
  if (const std::unique_ptr<Comparison> comparison = std::move(region.comparison))
    comparison->finish();
  EventSpan exitEvent;
  if (!region.items.empty() && (region.computes() || region.construct == acc_construct_data ||
                                region.construct == acc_construct_declare))
    exitEvent.start({.type = acc_ev_exit_data_start, .implicit = region.computes()});

  // Before the lock is taken, so that other threads can use the device meanwhile.
  if (region.sharesMemory && region.inFlight && region.synchronous())
    region.wait();
  if (!region.items.empty() || !region.temporaries.empty()) {
    const std::scoped_lock lock(device.mutex);
    if (region.generation == device.generation)
      undoItems(region);
    if (!region.temporaries.empty())
      device.sendLaunches();
    for (const Address memory : region.temporaries)
      device.backend->release(memory, region.queue->stream);
  }
  if (region.construct == acc_construct_host_data) {
    const std::scoped_lock lock(device.mutex);
    device.expectForeignWork();
  }

  if (region.synchronous())
    waitOrRunAhead(region);
  if (memoryIsUnified() && region.computes())
    leaveUnified();
}

acc2cuda_region begin(const Site &site, int condition, int queue) {
  Region &region = open(site);
  const int queueNumber = resolveQueue(queue);
  if (Device *device = condition && !failing() ? useCurrentDevice() : nullptr) {
    placeOn(region, *device, queueNumber);
    if (region.construct == acc_construct_host_data)
      device->settle();
    if (observed())
      startEvents(region);
    if (memoryIsUnified() && region.computes())
      enterUnified(region);
    return {1, &region};
  }
  if (region.computes()) {
    // The host does the work now, so what was to precede it must be done.
    acc2cuda_synchronise();
    if (queueNumber != acc_async_sync)
      waitForQueue(region, ACC2CUDA_CURRENT_DEVICE, queueNumber);
    startEvents(region);
  }
  return {0, &region};
}

} // namespace

void placeOn(Region &region, Device &device, int queue) {
  const std::scoped_lock lock(device.mutex);
  region.device = &device;
  region.queue = &device.queue(queue);
  region.generation = device.generation;
}

HostCall::HostCall(const Site &site) : region(open(site)) { acc2cuda_synchronise(); }

HostCall::~HostCall() { close(region); }

RoutineCall::RoutineCall(const Site &routine, int async)
    : acc2cuda_scoped_region(begin(routine, 1, async)) {
  acc2cuda_synchronise();
}

} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

acc2cuda_region acc2cuda_begin(const char *directive, int condition, int queue, const char *file,
                               int line, const char *function) {
  return begin({directive, file, line, function}, condition, queue);
}

void acc2cuda_end(acc2cuda_region *region) {
  if (region->on_device)
    finishOnDevice(*region->state);
  close(*region->state);
}

void acc2cuda_wait(acc2cuda_region *region, int device, int queue) {
  waitForQueue(*region->state, device, resolveQueue(queue));
  if (region->on_device && region->state->synchronous())
    acc2cuda_synchronise();
}

void acc2cuda_wait_all(acc2cuda_region *region, int device) {
  Region &state = *region->state;
  Device *owner = deviceToWaitFor(state, device);
  if (!owner)
    return;
  if (!state.device || state.synchronous()) {
    owner->waitForAll(WaitReason::Explicit);
    acc2cuda_synchronise();
    return;
  }
  std::unique_lock lock(owner->mutex);
  const std::vector<Queue *> queues = owner->busyQueues();
  lock.unlock();
  for (Queue *queue : queues)
    waitFor(state, *owner, *queue);
}
