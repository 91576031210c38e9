// Emulated devices: memory apart from the host's, and kernels that the host runs.

#include "core/backend.h"

#include "core/error.h"
#include "core/managed_heap.h"
#include "core/settings.h"
#include "emulator/faults.h"
#include "emulator/observer.h"
#include "emulator/streams.h"
#include "emulator/threads.h"
#include "emulator/watchdog.h"

#include <chrono>
#include <cstdlib>
#include <malloc.h>
#include <mutex>
#include <vector>

namespace acc2cuda::runtime {
namespace {

using emulator::LazyStream;
using Clock = std::chrono::steady_clock;

constexpr size_t deviceAlignment = 256;
/// As on a GPU, a host that is this many steps ahead of the default stream is held back.
constexpr size_t mostStepsAhead = 1024;

struct Block {
  size_t bytes;
  MemoryKind kind;
};

/// What the devices share. One lock covers it all, kernels included, because the variables of
/// device code exist only once.
struct Machine {
  std::recursive_mutex mutex;
  emulator::Streams streams;
  std::map<Address, Block> blocks;
  /// The host has had pinned or managed memory.
  bool sharesMemory = false;
};

Machine &machine() {
  static Machine &instance = *new Machine;
  return instance;
}

std::unique_lock<std::recursive_mutex> lockMachine() { return std::unique_lock(machine().mutex); }

// Settings are not kept in static variables: reading one may allocate, and with -gpu=managed that
// leads back here.
size_t configuredMemory() {
  return environmentNumber("ACC2CUDA_EMULATED_MEMORY", 1).value_or(8192) * MiB;
}

emulator::Observer *allocatorOf(MemoryKind kind) {
  return kind == MemoryKind::Device ? emulator::observer() : nullptr;
}

/// From the checker, or else from the C library's heap, where AddressSanitizer guards it.
Address allocateBlock(MemoryKind kind, size_t bytes) {
  emulator::Observer *checker = allocatorOf(kind);
  const Address memory =
      addressOf(checker ? checker->allocate(bytes) : memalign(deviceAlignment, bytes));
  if (memory)
    machine().blocks.emplace(memory, Block{bytes, kind});
  return memory;
}

size_t releaseBlock(Address memory) {
  const Block block = machine().blocks.extract(memory).mapped();
  if (emulator::Observer *checker = allocatorOf(block.kind))
    checker->release(pointerTo(memory));
  else
    std::free(pointerTo(memory));
  return block.bytes;
}

uint64_t digestOfMemory() {
  uint64_t digest = 0;
  for (const auto &[begin, block] : machine().blocks)
    digest = emulator::digestOf({begin, begin + block.bytes}, digest);
  return digest;
}

void poison(Address memory, size_t bytes) {
  constexpr uint32_t pattern = emulator::poisonPattern;
  const size_t words = bytes / sizeof pattern;
  std::fill_n(static_cast<uint32_t *>(pointerTo(memory)), words, pattern);
  std::memcpy(pointerTo(memory + words * sizeof pattern), &pattern, bytes % sizeof pattern);
}

/// A kernel's arguments, kept until it runs.
class SavedArguments {
public:
  explicit SavedArguments(const acc2cuda_kernel &kernel) {
    for (int i = 0; i < kernel.argument_count; ++i) {
      offsets.push_back(storage.size());
      storage.resize(storage.size() + roundUp(kernel.sizes[i], sizeof(Unit)) / sizeof(Unit));
      std::memcpy(storage.data() + offsets.back(), kernel.arguments[i], kernel.sizes[i]);
    }
  }

  std::vector<void *> pointers() {
    std::vector<void *> result;
    result.reserve(offsets.size());
    for (const size_t offset : offsets)
      result.push_back(storage.data() + offset);
    return result;
  }

private:
  struct alignas(128) Unit {
    std::byte bytes[128];
  };

  std::vector<Unit> storage;
  std::vector<size_t> offsets;
};

class EmulatedDevice final : public Backend {
public:
  // A checker works out for itself what a GPU might reorder, and needs all work done at once.
  explicit EmulatedDevice(int number) : number(number) {
    const auto lock = lockMachine();
    defaultStream = emulator::observer() ? nullptr : machine().streams.create();
  }

  void select() override {}

  size_t freeMemory() override {
    const auto lock = lockMachine();
    return capacity - used;
  }

  Address allocate(size_t bytes, Stream /*stream*/) override {
    const auto lock = lockMachine();
    const Address memory = bytes <= freeMemory() ? allocateBlock(MemoryKind::Device, bytes) : 0;
    if (memory) {
      used += bytes;
      poison(memory, bytes);
    }
    return memory;
  }

  void release(Address memory, Stream stream) override {
    add(stream, {.run = [this, memory] { used -= releaseBlock(memory); }, .invisible = true});
  }

  void trim() override {}

  Address symbolAddress(void *symbol) override {
    const auto lock = lockMachine();
    const auto [entry, isNew] = symbols.try_emplace(symbol);
    if (isNew) {
      entry->second = allocateBlock(MemoryKind::Device, sizeof(Address));
      std::memset(pointerTo(entry->second), 0, sizeof(Address));
    }
    return entry->second;
  }

  void prefetch(Range /*memory*/, Direction /*direction*/, Stream /*stream*/) override {}

  void copy(const Copy &copy, Pageable pageable, Stream stream) override {
    const auto lock = lockMachine();
    const Range to = copy.box.at(copy.to);
    const Range from = copy.box.at(copy.from);
    if (copy.direction != Direction::ToHost)
      requireDeviceMemory(to);
    if (copy.direction != Direction::ToDevice)
      requireDeviceMemory(from);

    const bool takesSource =
        copy.direction == Direction::ToDevice && backend::kindOf(copy.from) == MemoryKind::Pageable;
    // Whatever could read the device's copy follows the default stream, so nothing can tell.
    if (takesSource && !stream && (!defaultStream || defaultStream->pending.empty())) {
      copyBox(copy.to, copy.box, copy.from, copy.box);
      return;
    }
    if (takesSource && (!stream || !machine().streams.willDownloadTo(from))) {
      std::vector<std::byte> bytes(copy.box.bytes());
      copyBox(addressOf(bytes.data()), copy.box.packed(), copy.from, copy.box);
      add(stream, {[copy, bytes = std::move(bytes)] {
            copyBox(copy.to, copy.box, addressOf(bytes.data()), copy.box.packed());
          }});
      return;
    }
    const bool down = copy.direction == Direction::ToHost;
    add(stream, {.run = [copy] { copyBox(copy.to, copy.box, copy.from, copy.box); },
                 .download = down ? to : Range{}});
    if (down && pageable == Pageable::Block && backend::kindOf(copy.to) == MemoryKind::Pageable)
      wait(stream);
  }

  void copyToPeer(Backend & /*peer*/, Address to, Address from, size_t bytes,
                  Stream stream) override {
    copy({Direction::WithinDevice, to, from, {bytes}}, Pageable::Block, stream);
  }

  void zero(Address memory, size_t bytes, Stream stream) override {
    add(stream, {[=] { std::memset(pointerTo(memory), 0, bytes); }});
  }

  void launch(const acc2cuda_shape &shape, const acc2cuda_kernel &kernel, Stream stream) override {
    const auto lock = lockMachine();
    auto queued =
        stream && machine().sharesMemory ? std::make_shared<emulator::HostWatch>() : nullptr;
    add(stream, {[this, shape, kernel, arguments = SavedArguments(kernel),
                  queued = std::move(queued)]() mutable {
          queued.reset();
          for (const auto &[symbol, cell] : symbols)
            std::memcpy(symbol, pointerTo(cell), sizeof(Address));
          const emulator::RunningKernel running(number, kernel.name);
          const emulator::KernelWatch watch(number, kernel.name, digestOfMemory);
          emulator::runGrid(shape, emulator::runThread, &kernel, arguments.pointers().data());
          for (const auto &[symbol, cell] : symbols)
            std::memset(symbol, 0, sizeof(Address));
        }});
  }

  Stream createStream() override {
    const auto lock = lockMachine();
    return machine().streams.create();
  }

  void follow(Stream stream, Backend &owner, Stream earlier) override {
    const auto lock = lockMachine();
    if (LazyStream *other = static_cast<EmulatedDevice &>(owner).lazy(earlier);
        other && other != lazy(stream))
      add(stream, {.invisible = true, .earlier = other, .earlierSteps = other->queued()});
  }

  void wait(Stream stream) override {
    const auto lock = lockMachine();
    machine().streams.finish(lazy(stream));
  }

  bool isIdle(Stream stream) override {
    const auto lock = lockMachine();
    return machine().streams.poll(lazy(stream));
  }

  // A stamp is a visible step, so that it runs along with the work that it times.
  Stamp stamp(Stream stream) override {
    auto *time = new double(-1);
    add(stream,
        {[this, time] { *time = std::chrono::duration<double>(Clock::now() - opened).count(); }});
    return time;
  }

  double takeTime(Stamp stamp) override {
    const auto lock = lockMachine();
    const double time = *static_cast<double *>(stamp);
    if (time >= 0)
      delete static_cast<double *>(stamp);
    return time;
  }

  KernelResources resources(const void * /*function*/, unsigned /*threadsPerBlock*/) override {
    return {};
  }

private:
  LazyStream *lazy(Stream stream) const {
    return stream ? static_cast<LazyStream *>(stream) : defaultStream;
  }

  void add(Stream stream, emulator::Step step) const {
    const auto lock = lockMachine();
    machine().streams.add(lazy(stream), std::move(step));
    if (!stream)
      machine().streams.shorten(defaultStream, mostStepsAhead);
  }

  /// A GPU refuses such a copy, where the host would carry it out.
  void requireDeviceMemory(Range range) const {
    const auto next = machine().blocks.upper_bound(range.begin);
    if (next == machine().blocks.begin() ||
        range.end > std::prev(next)->first + std::prev(next)->second.bytes)
      fail(acc_error_invalid_argument,
           format("%zu bytes at %p are not within one allocation of device %d\n"
                  "take device addresses from acc_malloc or acc_deviceptr",
                  range.size(), pointerTo(range.begin), number));
  }

  const int number;
  const Clock::time_point opened = Clock::now();
  const size_t capacity = configuredMemory();
  size_t used = 0;
  LazyStream *defaultStream = nullptr;
  /// This device's value of each variable of device code, which a kernel finds in the variable.
  std::map<void *, Address> symbols;
};

} // namespace

int backend::deviceCount() { return environmentNumber("ACC2CUDA_EMULATED_DEVICES", 0).value_or(1); }

const char *backend::whyNoDevice() { return "ACC2CUDA_EMULATED_DEVICES is 0"; }

std::string backend::whyDevicesAreUnusable() { return ""; }
std::optional<int> backend::deviceOfThread() { return std::nullopt; }
bool backend::isStarted(int /*device*/) { return false; }

// A small device, on which emulation is quick and kernels stride over their loops. A checker
// finds conflicts between threads, so it gets a thread for each iteration.
Properties backend::properties(int /*device*/) {
  return {.name = "acc2cuda emulator",
          .vendor = "acc2cuda",
          .driver = "emulator",
          .memory = configuredMemory(),
          .multiprocessors = 2,
          .threadsPerMultiprocessor = 512,
          .blocksPerMultiprocessor = 4,
          .sharedPerMultiprocessor = emulator::sharedPerBlock,
          .sharedPerBlock = emulator::sharedPerBlock,
          .automaticBlocks = emulator::observer() ? UINT64_MAX : 12,
          .emulated = true,
          .isChecked = emulator::observer() != nullptr};
}

std::unique_ptr<Backend> backend::open(int device) {
  auto opened = std::make_unique<EmulatedDevice>(device);
  if (emulator::Observer *checker = emulator::observer())
    return checker->watch(std::move(opened));
  return opened;
}

bool backend::insideKernel() { return emulator::insideKernel(); }

void backend::registerTools() {}

MemoryKind backend::kindOf(Address memory) {
  const auto lock = lockMachine();
  if (const auto next = machine().blocks.upper_bound(memory); next != machine().blocks.begin())
    if (const auto &[begin, block] = *std::prev(next); memory - begin < block.bytes)
      return block.kind;
  // Under AddressSanitizer the managed heap is the sanitizer's own.
  return managedBlockHolding(memory).size() != 0 ? MemoryKind::Managed : MemoryKind::Pageable;
}

size_t backend::freeMemory(int /*device*/) { return configuredMemory(); }

Address backend::allocateShared(int /*device*/, MemoryKind kind, size_t bytes) {
  const auto lock = lockMachine();
  machine().sharesMemory = true;
  return allocateBlock(kind, bytes);
}

void backend::releaseShared(int /*device*/, MemoryKind /*kind*/, Address memory) {
  const auto lock = lockMachine();
  releaseBlock(memory);
}

} // namespace acc2cuda::runtime
