// Keeps the lists of callbacks and calls them.

#include "core/events.h"

#include "core/region.h"

#include <array>
#include <mutex>
#include <vector>

namespace acc2cuda::runtime {

std::atomic<bool> anyCallback = false;

namespace {

constexpr int openaccVersion = 202211;

struct Registration {
  acc_callback callback;
  int count = 1;
  bool enabled = true;
};

struct CallbackList {
  std::vector<Registration> registrations;
  bool enabled = true;
};

struct Registry {
  std::mutex mutex;
  /// The list for acc_ev_none holds only the toggle for all events.
  std::array<CallbackList, acc_ev_last> lists;
};

Registry &registry() {
  static Registry &instance = *new Registry;
  return instance;
}

thread_local bool enabledOnThread = true;
thread_local const Event *eventInCallback = nullptr;

enum class Change : uint8_t { Add, Remove };

void changeRegistration(Change change, acc_event_t type, acc_callback callback,
                        acc_register_t how) {
  const bool add = change == Change::Add;
  if (how == acc_toggle_per_thread) {
    enabledOnThread = add;
    return;
  }
  if (static_cast<unsigned>(type) >= acc_ev_last)
    return;
  const std::scoped_lock lock(registry().mutex);
  CallbackList &list = registry().lists[type];
  const auto found = std::ranges::find(list.registrations, callback, &Registration::callback);
  const bool registered = found != list.registrations.end();
  if (how == acc_toggle) {
    if (!callback)
      list.enabled = add;
    else if (registered)
      found->enabled = add;
  } else if (registered) {
    found->count += add ? 1 : -1;
    if (found->count == 0)
      list.registrations.erase(found);
  } else if (add && callback && type != acc_ev_none) {
    list.registrations.push_back({callback});
  }
  anyCallback = std::ranges::any_of(registry().lists, [](const CallbackList &each) {
    return !each.registrations.empty() && &each != &registry().lists[acc_ev_error];
  });
}

bool isEnd(acc_event_t type) {
  return type == acc_ev_device_init_end || type == acc_ev_device_shutdown_end ||
         (type >= acc_ev_enter_data_end && type <= acc_ev_wait_end && type % 2 == 1);
}

/// A copy, so that a callback may change the list.
std::vector<acc_callback> callbacksFor(acc_event_t type) {
  std::vector<acc_callback> callbacks;
  const std::scoped_lock lock(registry().mutex);
  const auto &lists = registry().lists;
  if (enabledOnThread && lists[acc_ev_none].enabled && lists[type].enabled)
    for (const Registration &registration : lists[type].registrations)
      if (registration.enabled)
        callbacks.push_back(registration.callback);
  if (isEnd(type))
    std::ranges::reverse(callbacks);
  return callbacks;
}

int threadNumber() {
  static std::atomic<int> next = 0;
  thread_local const int number = next++;
  return number;
}

/// Fills in what all kinds of event have in common, and calls back.
void callBack(Event event, acc_event_info &info, size_t validBytes) {
  const Region *region = thisThread.innermost;
  if (region && !event.device)
    event.device = region->device;
  if (region && !event.queue && event.device == region->device)
    event.queue = region->queue;
  LaunchOrigin from = region ? LaunchOrigin{region->site, region->construct} : LaunchOrigin{};
  if (!event.origins.empty())
    from = event.origins.back();
  const Site &site = from.site;
  const acc_device_t deviceType = event.device ? acc_device_nvidia : acc_device_host;
  const int queue = event.queue ? event.queue->number : acc_async_sync;

  acc_callback_info origin = {};
  origin.event_type = event.type;
  origin.valid_bytes = sizeof origin;
  origin.version = openaccVersion;
  origin.device_type = deviceType;
  origin.device_number = event.device ? event.device->number : 0;
  origin.thread_id = threadNumber();
  origin.async = origin.async_queue = queue;
  origin.src_file = site.file;
  origin.func_name = site.function;
  origin.line_no = site.line;

  acc_api_info api = {};
  if (event.device)
    api.device_api = event.device->properties.emulated ? acc_device_api_other : acc_device_api_cuda;
  api.valid_bytes = sizeof api;
  api.device_type = deviceType;
  api.async_handle = event.queue ? static_cast<const void *>(&event.queue->stream) : nullptr;

  info.other_event = {event.type, static_cast<int>(validBytes), from.construct, event.implicit,
                      event.toolInfo};

  const Event *outer = std::exchange(eventInCallback, &event);
  for (const acc_callback callback : callbacksFor(event.type))
    callback(&origin, &info, &api);
  eventInCallback = outer;
}

} // namespace

void dispatch(Event &event) {
  acc_event_info info = {};
  size_t validBytes = sizeof info.other_event;
  std::array<size_t, 4> gangs = {};
  if (event.kernel) {
    const acc2cuda_shape &shape = *event.shape;
    gangs = {1, shape.grid[0], shape.grid[1], shape.grid[2]};
    for (size_t dimension = 2; dimension < gangs.size(); ++dimension)
      if (gangs[dimension] > 1)
        gangs[0] = dimension;
    info.launch_event.kernel_name = event.kernel->name;
    info.launch_event.num_gangs = gangs[1] * gangs[2] * gangs[3];
    info.launch_event.num_workers = size_t{shape.block[1]} * shape.block[2];
    info.launch_event.vector_length = shape.block[0];
    info.launch_event.num_gangs_per_dim = gangs.data();
    validBytes = sizeof info.launch_event;
  } else if (event.data.device) {
    info.data_event.var_name = event.data.name;
    info.data_event.bytes = event.data.bytes;
    info.data_event.host_ptr = pointerTo(event.data.host);
    info.data_event.device_ptr = pointerTo(event.data.device);
    validBytes = sizeof info.data_event;
  }
  callBack(event, info, validBytes);
  event.toolInfo = info.other_event.tool_info;
}

void emitError(acc_error_t code, const char *message, size_t deviceCode) {
  acc_event_info info = {};
  info.error_event.error_code = code;
  info.error_event.error_message = message;
  info.error_event.runtime_info = deviceCode;
  callBack({.type = acc_ev_error, .implicit = true}, info, sizeof info.error_event);
}

const Event &currentEvent() { return *eventInCallback; }

} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

void acc_callback_register(acc_event_t event_type, acc_callback callback, acc_register_t info) {
  changeRegistration(Change::Add, event_type, callback, info);
}

void acc_callback_unregister(acc_event_t event_type, acc_callback callback, acc_register_t info) {
  changeRegistration(Change::Remove, event_type, callback, info);
}

void acc_prof_register(acc_event_t event_type, acc_callback callback, acc_register_t info) {
  acc_callback_register(event_type, callback, info);
}

void acc_prof_unregister(acc_event_t event_type, acc_callback callback, acc_register_t info) {
  acc_callback_unregister(event_type, callback, info);
}

// OpenACC defines no inquiry function.
acc_query_fn acc_prof_lookup(const char * /*name*/) { return nullptr; }
