// The core's one set of hooks: the events of OpenACC's profiling interface.

#ifndef ACC2CUDA_RUNTIME_CORE_EVENTS_H
#define ACC2CUDA_RUNTIME_CORE_EVENTS_H

#include "acc2cuda/host.h"
#include "acc_callback.h"
#include "core/batches.h"

#include <atomic>

namespace acc2cuda::runtime {

struct DataDetails {
  const char *name = nullptr;
  size_t bytes = 0;
  Address host = 0;
  Address device = 0;
  /// For a mapping that is created, element 0 of its array.
  Address base = 0;
};

/// Something that happens in the calling thread's innermost region.
struct Event {
  acc_event_t type = acc_ev_none;
  bool implicit = false;
  /// Null for the region's own.
  Device *device = nullptr;
  const Queue *queue = nullptr;
  DataDetails data = {};
  const acc2cuda_shape *shape = nullptr;
  const acc2cuda_kernel *kernel = nullptr;
  /// For a launch, its own region, or those that are fused in it. It counts as the last one's.
  std::span<const LaunchOrigin> origins;
  /// What a callback left at the start for the end.
  void *toolInfo = nullptr;
};

extern std::atomic<bool> anyCallback;
inline bool observed() { return anyCallback.load(std::memory_order_relaxed); }

inline acc_event_t endOf(acc_event_t start) { return static_cast<acc_event_t>(start + 1); }

void dispatch(Event &event);
void emitError(acc_error_t code, const char *message, size_t deviceCode);

inline void emit(Event event) {
  if (observed())
    dispatch(event);
}
inline void emit(acc_event_t type) { emit(Event{.type = type}); }

/// A start event and, at most once, the matching end.
class EventSpan {
public:
  EventSpan() = default;
  explicit EventSpan(const Event &event) { start(event); }
  EventSpan(const EventSpan &) = delete;
  EventSpan &operator=(const EventSpan &) = delete;
  ~EventSpan() { finish(); }

  void start(const Event &starting) {
    if (observed()) {
      event = starting;
      dispatch(event);
    }
  }

  void finish() {
    if (event.type != acc_ev_none) {
      Event ending = event;
      ending.type = endOf(event.type);
      event.type = acc_ev_none;
      dispatch(ending);
    }
  }

private:
  Event event;
};

/// During a callback, the event behind it, with its device and queue filled in. The runtime's own
/// tools read here what the standard's structures have no room for.
const Event &currentEvent();

/// Sends acc_ev_runtime_shutdown, unless no device has started since it was last sent.
void announceShutdown();
void noteRuntimeInUse();

/// The runtime's own tools report once, in the order of these calls, however often it shuts down.
void atProgramEnd(void (*finish)());
void endProgram();

/// Registers the tools that are linked in or that the environment names. tools/ defines this.
void loadTools();

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_EVENTS_H
