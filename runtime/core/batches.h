// Holds launches back while the host cannot tell, to fuse them and to send them as graphs.

#ifndef ACC2CUDA_RUNTIME_CORE_BATCHES_H
#define ACC2CUDA_RUNTIME_CORE_BATCHES_H

#include "acc_callback.h"
#include "core/error.h"
#include "core/graphs.h"

#include <deque>

namespace acc2cuda::runtime {

class Device;
struct Queue;

/// The region that a launch is for.
struct LaunchOrigin {
  Site site;
  acc_construct_t construct = acc_construct_runtime_api;
};

/// One device's. The caller holds the device's lock.
class Batches {
public:
  explicit Batches(Device &device) : device(device) {}

  /// With `mayHold`, the caller undertakes to call `send` before the host could tell.
  void launch(Queue &queue, const LaunchOrigin &origin, const acc2cuda_shape &shape,
              const acc2cuda_kernel &kernel, bool mayHold);

  /// It must come before any other use of the device's streams.
  void send() {
    if (!waiting.empty())
      sendAll();
  }

  /// Of the latest launch on the queue that is held back and has one with these bytes, or null.
  void *argument(const Queue &queue, std::span<const std::byte> bytes);

  void dropGraphs() { graphs.clear(); }
  void abandonGraphs() { graphs.abandon(); }

private:
  struct Batch {
    Queue *queue = nullptr;
    /// They point into `storage`, which also has those of earlier batches.
    std::vector<const SavedLaunch *> launches;
    std::vector<LaunchOrigin> origins;
    std::deque<SavedLaunch> storage;
  };

  void sendAll();
  void send(Batch &batch);
  void launchNow(Queue &queue, std::span<const LaunchOrigin> origins, const acc2cuda_shape &shape,
                 const acc2cuda_kernel &kernel);
  Batch *waitingOn(const Queue &queue);
  Batch &startBatch(Queue &queue);

  Device &device;
  std::vector<std::unique_ptr<Batch>> waiting;
  std::vector<std::unique_ptr<Batch>> spare;
  GraphCache graphs;
};

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_BATCHES_H
