// Puts stamps around each kernel and transfer, and collects them later so that nothing waits.

#include "tools/activities.h"

#include "core/region.h"

#include <chrono>
#include <deque>

namespace acc2cuda::runtime {
namespace {

struct Pending {
  Activity activity;
  Backend *backend = nullptr;
  Stamp start = nullptr;
  Stamp end = nullptr;
};

struct Recorder {
  std::mutex mutex;
  std::vector<void (*)(const Activity &)> listeners;
  /// By device and queue, within which activities end in order.
  std::map<std::pair<int, int>, std::deque<Pending>> pending;
  /// What to add to a device's times, by device.
  std::map<int, double> clockOffsets;
};

Recorder &recorder() {
  static Recorder &instance = *new Recorder;
  return instance;
}

/// No other activity starts on a thread between the two events of one.
thread_local Pending started;

void synchroniseClock(const Device &device) {
  const std::scoped_lock lock(recorder().mutex);
  if (recorder().clockOffsets.contains(device.number))
    return;
  Backend &backend = *device.backend;
  Stream stream = backend.createStream();
  Stamp stamp = backend.stamp(stream);
  backend.wait(stream);
  recorder().clockOffsets[device.number] = secondsNow() - backend.takeTime(stamp);
}

/// The caller holds the lock.
void deliverEnded(std::deque<Pending> &queue) {
  for (; !queue.empty(); queue.pop_front()) {
    auto &[activity, backend, start, end] = queue.front();
    const double endTime = backend->takeTime(end);
    if (endTime < 0)
      return;
    const double offset = recorder().clockOffsets[activity.device];
    activity.start = backend->takeTime(start) + offset;
    activity.end = endTime + offset;
    for (const auto listener : recorder().listeners)
      listener(activity);
  }
}

void onStart(acc_callback_info * /*origin*/, acc_event_info * /*info*/, acc_api_info * /*api*/) {
  const Event &event = currentEvent();
  Backend &backend = *event.device->backend;
  if (backend.isCapturing(event.queue->stream))
    return;
  synchroniseClock(*event.device);
  Activity activity = {.site =
                           event.kernel ? event.origins.back().site : thisThread.innermost->site,
                       .device = event.device->number,
                       .queue = event.queue->number};
  if (event.kernel) {
    const unsigned *block = event.shape->block;
    activity.name = event.kernel->name;
    activity.shape = *event.shape;
    for (const LaunchOrigin &each : event.origins.first(event.origins.size() - 1))
      activity.fusedWith.push_back(each.site);
    // This also loads the kernel, which would otherwise count as part of its first run.
    activity.resources = backend.resources(event.kernel->function, block[0] * block[1] * block[2]);
  } else {
    activity.kind =
        event.type == acc_ev_enqueue_upload_start ? Activity::Upload : Activity::Download;
    activity.name = event.data.name ? event.data.name : "data";
    activity.bytes = event.data.bytes;
  }
  started = {activity, &backend, backend.stamp(event.queue->stream)};
}

void onEnd(acc_callback_info * /*origin*/, acc_event_info * /*info*/, acc_api_info * /*api*/) {
  // A tool may have switched callbacks on between the two events.
  if (!started.backend)
    return;
  Pending ended = std::exchange(started, {});
  ended.end = ended.backend->stamp(currentEvent().queue->stream);
  const std::scoped_lock lock(recorder().mutex);
  std::deque<Pending> &queue = recorder().pending[{ended.activity.device, ended.activity.queue}];
  deliverEnded(queue);
  queue.push_back(ended);
}

void deliverAll() {
  // After an error the device may not answer, and this thread may hold the lock.
  if (failing())
    return;
  const std::scoped_lock lock(recorder().mutex);
  for (auto &[where, queue] : recorder().pending) {
    // The last stamp of a synchronous copy follows the wait for that copy.
    if (!queue.empty() && where.second == acc_async_sync && !queue.front().backend->wasReset())
      queue.front().backend->wait(deviceNumbered(where.first).sync.stream);
    deliverEnded(queue);
  }
}

} // namespace

double secondsNow() {
  using Clock = std::chrono::steady_clock;
  static const Clock::time_point origin = Clock::now();
  return std::chrono::duration<double>(Clock::now() - origin).count();
}

void listenToActivities(void (*listener)(const Activity &)) {
  recorder().listeners.push_back(listener);
  for (const acc_event_t event :
       {acc_ev_enqueue_launch_start, acc_ev_enqueue_upload_start, acc_ev_enqueue_download_start}) {
    acc_callback_register(event, onStart, acc_reg);
    acc_callback_register(endOf(event), onEnd, acc_reg);
  }
  atProgramEnd(deliverAll);
}

} // namespace acc2cuda::runtime
