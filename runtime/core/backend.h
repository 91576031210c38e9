// All that the core asks of a device. Each runtime library defines this once: for CUDA, for the
// emulator, or for no device at all.

#ifndef ACC2CUDA_RUNTIME_CORE_BACKEND_H
#define ACC2CUDA_RUNTIME_CORE_BACKEND_H

#include "acc2cuda/host.h"
#include "core/saved_launch.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace acc2cuda::runtime {

/// An ordered sequence of work. Null is the device's default stream; no stream waits for another
/// unless told to.
using Stream = void *;

/// A point in a stream whose time can be read once the stream has passed it.
using Stamp = void *;

struct Properties {
  std::string name;
  std::string vendor;
  std::string driver;
  size_t memory = 0;
  unsigned multiprocessors = 0;
  unsigned threadsPerMultiprocessor = 0;
  unsigned blocksPerMultiprocessor = 0;
  size_t sharedPerMultiprocessor = 0;
  /// Static and dynamic together.
  size_t sharedPerBlock = 0;
  /// The most blocks worth launching when the program leaves their number open.
  uint64_t automaticBlocks = UINT64_MAX;
  bool emulated = false;
  /// A launch must reach the backend within its region.
  bool isChecked = false;

  /// How many can be resident at once.
  uint64_t threads() const { return uint64_t{multiprocessors} * threadsPerMultiprocessor; }
};

enum class MemoryKind : uint8_t { Pageable, Pinned, Managed, Device };

enum class Direction : uint8_t { ToDevice, ToHost, WithinDevice };

/// How a copy treats pageable host memory. Pinned memory is always used in stream order.
enum class Pageable : uint8_t {
  /// The call may wait for the stream. A download has arrived when it returns; the source of an
  /// upload must last until the stream is waited for.
  Block,
  /// An upload takes its source during the call, after any download to it that precedes it in
  /// stream order. A download has arrived once a wait or a test has seen the stream pass it, or
  /// the program has waited for the whole device. In a captured graph, each launch of the graph
  /// uses the host's memory as it is then.
  Buffer,
  /// The same for an upload, whose source a captured graph keeps too.
  Snapshot
};

/// Both sides have the same layout, since a device copy mirrors the host's.
struct Copy {
  Direction direction;
  Address to;
  Address from;
  Box box;
};

struct KernelResources {
  int registers = 0;
  /// The share of a multiprocessor's threads that the kernel can keep resident.
  double occupancy = 0;
};

using LaunchSequence = std::span<const SavedLaunch *const>;

/// Launches that run one after another, and that a device takes at once.
class Graph {
public:
  Graph() = default;
  Graph(const Graph &) = delete;
  Graph &operator=(const Graph &) = delete;
  virtual ~Graph() = default;

  /// Gives a node's kernel another shape and arguments, for the launches of the graph that follow.
  virtual void update(size_t node, const SavedLaunch &launch) = 0;
  virtual void launch(Stream stream) = 0;
  /// The device has been reset, which leaves nothing to destroy.
  virtual void abandon() {}
};

/// One device. Any thread may call any member at any time. A fault ends in failOnDevice.
class Backend {
public:
  Backend() = default;
  Backend(const Backend &) = delete;
  Backend &operator=(const Backend &) = delete;
  virtual ~Backend() = default;

  /// Makes this the device of the calling thread's own CUDA calls.
  virtual void select() = 0;
  /// Its CUcontext, or some other handle where there is no CUDA.
  virtual void *context() { return this; }

  /// The program has called cudaDeviceReset, after which nothing that this has made exists.
  virtual bool wasReset() { return false; }
  /// The program is capturing a CUDA graph there, so work does not run until that is launched.
  virtual bool isCapturing(Stream /*stream*/) { return false; }
  /// What malloc in a kernel can give in all.
  virtual size_t heapBytes() { return SIZE_MAX; }

  virtual size_t freeMemory() = 0;
  /// Memory for work that follows in `stream`, aligned to 256, or 0 if there is not enough.
  virtual Address allocate(size_t bytes, Stream stream) = 0;
  virtual void release(Address memory, Stream stream) = 0;
  /// Gives the system back what has been released and is not worth keeping. It may wait.
  virtual void shed() {}
  /// The same for all of it.
  virtual void trim() = 0;
  /// Where a variable of device code is on this device.
  virtual Address symbolAddress(void *symbol) = 0;
  /// A hint that work in `stream` is about to use managed memory on one side.
  virtual void prefetch(Range memory, Direction direction, Stream stream) = 0;

  virtual void copy(const Copy &copy, Pageable pageable, Stream stream) = 0;
  virtual void copyToPeer(Backend &peer, Address to, Address from, size_t bytes, Stream stream) = 0;
  virtual void zero(Address memory, size_t bytes, Stream stream) = 0;
  /// Takes the arguments' values during the call.
  virtual void launch(const acc2cuda_shape &shape, const acc2cuda_kernel &kernel,
                      Stream stream) = 0;

  virtual std::unique_ptr<Graph> makeGraph(LaunchSequence launches);

  virtual Stream createStream() = 0;
  /// Makes later work in `stream` follow what is now in `earlier`, a stream of `owner`.
  virtual void follow(Stream stream, Backend &owner, Stream earlier) = 0;
  virtual void wait(Stream stream) = 0;
  /// Asking again and again eventually gives true.
  virtual bool isIdle(Stream stream) = 0;

  virtual Stamp stamp(Stream stream) = 0;
  /// Seconds from the device's first stamp to this one, or a negative number if the stream has yet
  /// to pass it. A stamp that has given its time is gone.
  virtual double takeTime(Stamp stamp) = 0;
  virtual KernelResources resources(const void *function, unsigned threadsPerBlock) = 0;
};

namespace backend {

int deviceCount();
/// Why there is no device, or null if none was expected.
const char *whyNoDevice();
/// Empty unless the machine has devices that the program cannot use.
std::string whyDevicesAreUnusable();
/// The device of the calling thread's own CUDA calls, if it has made any.
std::optional<int> deviceOfThread();
/// Whether anything in the process has started it.
bool isStarted(int device);
Properties properties(int device);
std::unique_ptr<Backend> open(int device);
/// Whether the caller is a kernel's thread, which is possible on the emulator.
bool insideKernel();

/// Registers the profiling callbacks that only this kind of device has a use for.
void registerTools();

MemoryKind kindOf(Address memory);
size_t freeMemory(int device);
/// Pinned or managed memory, aligned to 256, at one address for the host and every device, or 0.
/// It starts `device`, and no other.
Address allocateShared(int device, MemoryKind kind, size_t bytes);
void releaseShared(int device, MemoryKind kind, Address memory);

} // namespace backend

/// Reports a failed call or kernel, with the regions that it may have come from. Without
/// `advice`, the cause is taken to be a bad address.
[[noreturn]] void failOnDevice(int device, const std::string &what, size_t code,
                               const char *advice = nullptr);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_BACKEND_H
