// One device: its queues, its memory and what is present in it.

#ifndef ACC2CUDA_RUNTIME_CORE_DEVICE_H
#define ACC2CUDA_RUNTIME_CORE_DEVICE_H

#include "core/batches.h"
#include "core/present_table.h"

#include <array>
#include <atomic>
#include <mutex>
#include <set>
#include <vector>

namespace acc2cuda::runtime {

struct Launch {
  const char *kernel = nullptr;
  Site site;
};

struct Queue {
  /// An async value, or acc_async_sync.
  int number = acc_async_sync;
  Stream stream = nullptr;
  /// Counts the work given to the queue. The next three are earlier values of such a count.
  uint64_t submitted = 0;
  /// What the host has seen finish.
  uint64_t finished = 0;
  /// What the releasing of memory has been ordered after.
  uint64_t beforeReleases = 0;
  /// What this queue has been ordered after, of the synchronous queue's work.
  uint64_t followedSync = 0;
  /// What it has been ordered after, of Device::pointerChanges.
  uint64_t followedPointerChanges = 0;
  /// The program has the stream, and may put work there unseen.
  bool exposed = false;
  /// The program made the stream, and may destroy it once our work there is done.
  bool borrowed = false;
  /// Its work includes or follows a download that a wait for the stream alone does not complete.
  bool downloads = false;
  /// For reductions; see acc2cuda_reduction_workspace.
  Address workspace = 0;
  /// The distinct kernels that may not have finished, as many as there is room for.
  std::array<Launch, 8> launches = {};
  size_t launchCount = 0;

  /// The host's scalars that get new values when the queue is waited for.
  std::set<Address> scalarsInFlight;

  bool busy() const { return exposed || submitted != finished; }
  bool mayBeGone() const { return borrowed && submitted == finished; }
  void remember(const Launch &launch);
};

/// Whether the program asked for a wait, which a profiler wants to know.
enum class WaitReason : uint8_t { Explicit, Implicit };

/// A variable of device code that points to a global's device copy.
struct Binding {
  void *symbol = nullptr;
  Address value = 0;
};

class Futures;

/// `mutex` guards all that changes. Members that wait take it themselves, and do not hold it
/// meanwhile; the others expect the caller to hold it.
class Device {
public:
  explicit Device(int number);

  const int number;
  const Properties properties;
  /// Null until the device is first used.
  std::unique_ptr<Backend> backend;
  /// Recursive because callbacks run under it, and may call the runtime.
  std::recursive_mutex mutex;

  PresentTable table;
  /// The bases of empty sections from enter data. Naming one is no error, though it has no copy.
  std::multiset<Address> emptyArrays;
  /// What acc_malloc gave out, with sizes.
  std::map<Address, size_t> blocks;
  /// Those that a shutdown has freed, which the program's destructors may free again.
  std::set<Address> lostBlocks;

  /// acc_map_data has made managed or pinned memory the device's copy of something.
  std::atomic<bool> borrowsHostMemory = false;

  std::atomic<bool> initialised = false;
  /// Rises at each shutdown, which ends the mappings of regions that are still open.
  uint64_t generation = 0;
  /// How many of the program's globals the device knows; see globals.h.
  std::atomic<size_t> knownGlobals = 0;
  /// By the global's host address.
  std::multimap<Address, Binding> bindings;
  bool bindingsStale = false;
  /// How often acc2cuda_follow has changed pointers in lasting mappings, and on which queue last.
  uint64_t pointerChanges = 0;
  int pointersChangedOn = acc_async_sync;
  /// The shared objects that checkSharedObjects has looked through, with their layouts.
  std::set<std::pair<Address, const void *>> scannedObjects;

  void initialise();
  void shutDown();
  /// After cudaDeviceReset, forgets all that was on the device, as a shutdown would have freed it.
  /// Takes the lock itself.
  void noticeReset();

  // Queues

  Queue sync;
  Queue &queue(int async);
  /// The stream for one more piece of work. The program takes synchronous work to be done, so it
  /// comes first even where the host has run ahead of it.
  Stream submit(Queue &queue);
  /// The same for a launch, which `mayHold` lets wait for others. `sendLaunches` ends that, as does
  /// any other work or wait.
  void launch(Queue &queue, const LaunchOrigin &origin, const acc2cuda_shape &shape,
              const acc2cuda_kernel &kernel, bool mayHold);
  /// Takes the lock itself.
  void sendLaunches();
  /// The argument with these bytes, of a synchronous launch that is held back, or null.
  void *heldArgument(std::span<const std::byte> bytes) { return batches.argument(sync, bytes); }
  /// Counts launches, all other work, and waits.
  std::atomic<uint64_t> operations = 0;
  /// The program may have put work of its own in the default stream.
  void expectForeignWork() { ++sync.submitted; }
  /// The asynchronous queues that may have work.
  const std::vector<Queue *> &busyQueues() const { return busy; }
  /// The program may from now on wait for the queue through CUDA, and expect its data then.
  void expose(Queue &queue);

  void wait(Queue &queue, WaitReason reason);
  void waitForAll(WaitReason reason);
  bool test(Queue &queue);
  /// Waits for any synchronous work of the runtime's own, so that the program may use device
  /// memory in ways that the runtime does not see.
  void settle();
  /// Lines for an error message, on the kernels that have not been seen to finish.
  std::string describeUnfinished();

  // Memory

  /// Memory for work on `queue`, or for any queue if that is `sync`. 0 if there is not enough.
  Address tryToAllocate(size_t bytes, Queue &queue);
  /// The same, where too little is an error that names what the memory was for.
  Address allocate(const char *name, size_t bytes, Queue &queue);
  /// The memory is reused only after all that is now on any queue. `user` is the likeliest one.
  void release(Address memory, Queue &user);
  /// Gives the system back all the memory that has been released.
  void trim();
  [[noreturn]] void failToAllocate(const char *name, size_t bytes);

  /// The start of the block from acc_malloc that holds an address, or 0.
  Address blockHolding(Address address) const;

  static constexpr size_t resultSlotBytes = ACC2CUDA_RESULT_BYTES + 16;
  Address takeResultSlot();
  /// What no thread is using.
  std::vector<Futures *> spareFutures;

  Mapping &insert(Mapping mapping);
  /// Also releases the mapping's memory.
  void erase(Mapping &mapping, Queue &user);

private:
  void countWork(Queue &queue);
  void finish(Queue &queue, uint64_t submitted);
  void noteChange(const Mapping &mapping);
  void forgetBlocks();

  /// There is a backend, and it has not been seen to be reset.
  std::atomic<bool> isOpen = false;
  /// Tools may still point to them.
  std::vector<std::unique_ptr<Backend>> resetBackends;
  Batches batches{*this};
  std::map<int, Queue> queues;
  std::vector<Queue *> busy;
  /// The count of `sync` after the runtime's last piece of work there.
  uint64_t ownSyncWork = 0;
  /// Releases memory after several queues, without making any of them wait for the others.
  Stream releases = nullptr;
  std::vector<Address> resultSlots;
};

/// A device copy keeps the host's offset within this many bytes, so that the members of a partly
/// mapped struct stay aligned.
constexpr size_t keptAlignment = 16;

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_DEVICE_H
