// Decides where a batch of launches ends, and how it is sent.

#include "core/batches.h"

#include "core/device.h"
#include "core/events.h"
#include "core/fusion.h"

#include <ranges>

namespace acc2cuda::runtime {
namespace {

/// A batch this long ends where its first kernel comes again, so a time loop repeats one graph.
constexpr size_t longEnough = 48;
constexpr size_t longest = 192;
constexpr size_t mostQueues = 16;

bool endsBefore(LaunchSequence batch, const acc2cuda_kernel &next) {
  return batch.size() >= longest ||
         (batch.size() >= longEnough && batch.front()->kernel().function == next.function);
}

SavedLaunch &slotAt(std::deque<SavedLaunch> &storage, size_t index) {
  return index < storage.size() ? storage[index] : storage.emplace_back();
}

} // namespace

void Batches::launch(Queue &queue, const LaunchOrigin &origin, const acc2cuda_shape &shape,
                     const acc2cuda_kernel &kernel, bool mayHold) {
  Batch *batch = waitingOn(queue);
  if (!batch && !mayHold) {
    send();
    launchNow(queue, {&origin, 1}, shape, kernel);
    return;
  }
  if (batch ? endsBefore(batch->launches, kernel) : waiting.size() == mostQueues) {
    send();
    batch = nullptr;
  }
  if (!batch)
    batch = &startBatch(queue);
  SavedLaunch &saved = slotAt(batch->storage, batch->launches.size());
  saved.save(shape, kernel);
  batch->launches.push_back(&saved);
  batch->origins.push_back(origin);
  // A tool sees each launch within its region, unless it waits to be fused.
  if (!mayHold || (observed() && !mayAwaitParts(batch->launches)))
    send();
}

void *Batches::argument(const Queue &queue, std::span<const std::byte> bytes) {
  const Batch *batch = waitingOn(queue);
  for (const SavedLaunch *each : std::views::reverse(batch ? batch->launches : LaunchSequence()))
    for (int i = 0; i < each->kernel().argument_count; ++i)
      if (void *saved = each->kernel().arguments[i];
          each->kernel().sizes[i] == bytes.size() &&
          std::memcmp(saved, bytes.data(), bytes.size()) == 0)
        return saved;
  return nullptr;
}

Batches::Batch *Batches::waitingOn(const Queue &queue) {
  const auto found = std::ranges::find(waiting, &queue, &Batch::queue);
  return found != waiting.end() ? found->get() : nullptr;
}

Batches::Batch &Batches::startBatch(Queue &queue) {
  if (spare.empty())
    spare.push_back(std::make_unique<Batch>());
  Batch &batch = *waiting.emplace_back(std::move(spare.back()));
  spare.pop_back();
  batch.queue = &queue;
  batch.launches.clear();
  batch.origins.clear();
  return batch;
}

// A tool's callback may come here again, so a batch leaves the list before it is sent.
void Batches::sendAll() {
  while (!waiting.empty()) {
    std::unique_ptr<Batch> batch = std::move(waiting.front());
    waiting.erase(waiting.begin());
    send(*batch);
    spare.push_back(std::move(batch));
  }
}

// What is to be launched takes the place of the launches that have been looked at.
void Batches::send(Batch &batch) {
  Backend &backend = *device.backend;
  std::vector<const SavedLaunch *> &launches = batch.launches;
  const bool isObserved = observed();
  size_t slots = launches.size();
  size_t kept = 0;
  for (size_t next = 0; next < launches.size(); ++kept) {
    SavedLaunch &fused = slotAt(batch.storage, slots);
    const size_t parts =
        fuse(LaunchSequence(launches).subspan(next), backend, device.properties, fused);
    slots += parts != 0 ? 1 : 0;
    launches[kept] = parts != 0 ? &fused : launches[next];
    const std::span origins = std::span(batch.origins).subspan(next, std::max<size_t>(parts, 1));
    next += origins.size();
    if (isObserved)
      launchNow(*batch.queue, origins, launches[kept]->shape(), launches[kept]->kernel());
  }
  launches.resize(kept);
  if (!isObserved && !graphs.launch(backend, launches, batch.queue->stream))
    for (const SavedLaunch *each : launches)
      backend.launch(each->shape(), each->kernel(), batch.queue->stream);
}

void Batches::launchNow(Queue &queue, std::span<const LaunchOrigin> origins,
                        const acc2cuda_shape &shape, const acc2cuda_kernel &kernel) {
  const EventSpan event({.type = acc_ev_enqueue_launch_start,
                         .device = &device,
                         .queue = &queue,
                         .shape = &shape,
                         .kernel = &kernel,
                         .origins = origins});
  device.backend->launch(shape, kernel, queue.stream);
}

} // namespace acc2cuda::runtime
