// Advances the streams' clocks.

#include "check/queues.h"

#include "core/region.h"

namespace acc2cuda::check {

std::string Work::describe() const {
  return runtime::describe(site) + (queue == acc_async_sync ? "" : format(", on queue %d", queue));
}

void Queues::begin(Stream stream) {
  running = {.start = tick()};
  runningOn = stream;
  if (const Region *region = thisThread.innermost) {
    running.site = region->site;
    if (stream && region->queue)
      running.queue = region->queue->number;
  }
  Line &own = lines[stream];
  for (const auto &[other, line] : lines)
    if (other != stream && !line.open.empty() && line.open.back().start > own.after[other])
      rivals.emplace_back(&line, own.after[other]);
}

void Queues::end() {
  running.end = tick();
  rivals.clear();
  lines[runningOn].open.push_back(running);
  if (!runningOn)
    wait(nullptr);
}

void Queues::follow(Stream stream, Stream earlier) {
  std::map<Stream, Time> &after = lines[stream].after;
  for (const auto &[other, then] : lines[earlier].after)
    after[other] = std::max(after[other], then);
  after[earlier] = now();
}

void Queues::wait(Stream stream) {
  Line &waited = lines[stream];
  waited.open.clear();
  waited.polled = false;
  for (const auto &[other, then] : std::exchange(waited.after, {}))
    for (std::deque<Work> &open = lines[other].open; !open.empty() && open.front().end <= then;)
      open.pop_front();
}

bool Queues::poll(Stream stream) {
  Line &line = lines[stream];
  if (!line.open.empty() && !std::exchange(line.polled, true))
    return false;
  wait(stream);
  return true;
}

const Work *Queues::workAt(const Line &line, Time then) {
  const auto found = std::ranges::lower_bound(line.open, then, {}, &Work::end);
  return found != line.open.end() && found->start <= then ? &*found : nullptr;
}

const Work *Queues::racing(Time then) const {
  for (const auto &[line, since] : rivals)
    if (const Work *work = then > since ? workAt(*line, then) : nullptr)
      return work;
  return nullptr;
}

const Work *Queues::unfinished(Time then) const {
  for (const auto &[stream, line] : lines)
    if (const Work *work = workAt(line, then))
      return work;
  return nullptr;
}

} // namespace acc2cuda::check
