// Schedules a grid's threads on fibers. This file uses nothing of the core, so that the device
// library's tests can link it alone.
//
// One fiber runs thread after thread, and block after block, as a plain loop. A thread that has to
// wait keeps the fiber it is on, and another fiber takes up the loop.

#include "threads.h"

#include "acc2cuda/device/emulator.h"
#include "context.h"
#include "observer.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Weak, so that one build of the library serves programs with and without AddressSanitizer.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void **, const void *, std::size_t);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void *, const void **, std::size_t *);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace acc2cuda::emulator {

constexpr Position outside = {{0, 0, 0}, {0, 0, 0}, {{1, 1, 1}, {1, 1, 1}, 0}, 0};
__thread Position position = outside;

namespace {

constexpr unsigned warpSize = 32;
constexpr unsigned mostThreads = 1024;
/// Twice the most that a thread may have on a GPU.
constexpr std::size_t stackBytes = std::size_t{1} << 20;
/// Wider than the largest frame that a GPU allows, so that none can step over it. The odd page
/// keeps the stacks from competing for one set of the processor's address translation cache.
constexpr std::size_t guardBytes = stackBytes / 2 + 4096;

[[noreturn]] void fail(const std::string &message) {
  std::fflush(nullptr);
  std::fprintf(stderr, "acc2cuda: error: %s\n", message.c_str());
  std::_Exit(EXIT_FAILURE);
}

std::string describe(const unsigned *point) {
  return "(" + std::to_string(point[0]) + ", " + std::to_string(point[1]) + ", " +
         std::to_string(point[2]) + ")";
}

std::optional<std::uint64_t> shuffleSeed() {
  const char *setting = std::getenv("ACC2CUDA_SHUFFLE");
  if (setting == nullptr || *setting == '\0')
    return std::nullopt;
  const std::string_view text = setting;
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seed);
  if (error != std::errc() || end != text.end())
    fail("ACC2CUDA_SHUFFLE is '" + std::string(text) + "'; set it to a whole number, such as 1");
  return seed;
}

/// A stack, and where its code stopped.
struct Fiber {
  void *stopped = nullptr;
  const void *bottom = nullptr;
  std::size_t bytes = 0;
  void *top = nullptr;
  /// AddressSanitizer's own frames for this stack.
  void *fakeStack = nullptr;
};

/// Stacks last as long as the process, and take memory only as far as they are used.
std::unique_ptr<Fiber> makeFiber(std::size_t number) {
  void *mapping = mmap(nullptr, guardBytes + stackBytes, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED ||
      mprotect(static_cast<char *>(mapping) + guardBytes, stackBytes, PROT_READ | PROT_WRITE) != 0)
    fail("the emulator has no address space left for a thread's stack; raise `ulimit -v`, or use "
         "fewer workers and vector lanes");
  char *bottom = static_cast<char *>(mapping) + guardBytes;
  if (Observer *checker = observer())
    checker->lend(bottom, stackBytes);
  // Tops at the same place in their pages would all compete for a few sets of the cache.
  const std::size_t stagger = number * 320 % 4096;
  return std::make_unique<Fiber>(
      Fiber{.bottom = bottom, .bytes = stackBytes, .top = bottom + stackBytes - stagger});
}

struct Thread {
  std::array<unsigned, 3> coordinates;
  /// While it waits.
  Fiber *fiber;
  /// While it waits for lanes of its warp: which, and to exchange how much.
  unsigned mask;
  std::size_t bytes;
};

struct Kernel {
  void (*call)(const void *, void **);
  const void *function;
  void **arguments;
};

class Scheduler {
public:
  void run(const acc2cuda_shape &shape, Kernel launched);
  bool meetBlock(bool vote);
  void *const *meetWarp(unsigned mask, void *value, std::size_t bytes);
  const Fiber *runningFiber() const { return running; }

private:
  void layOutThreads(const acc2cuda_shape &shape);
  void orderBlocks(const acc2cuda_shape &shape);
  bool startBlock();
  void become(unsigned thread);
  void wake(unsigned thread) { ready[readyEnd++ % mostThreads] = thread; }
  Fiber *takeReady();
  void wait();
  [[noreturn]] void failMissedBarrier() const;

  Fiber *freshFiber();
  void switchTo(Fiber *next);
  void arrive(Arrival from);
  [[noreturn]] static void runThreads(Arrival from) noexcept;

  Kernel kernel{};
  std::optional<std::mt19937_64> random;

  /// The next block is `nextBlock`, and the one after it lies `blockStride` further on.
  std::uint64_t blockCount = 0, blocksLeft = 0, nextBlock = 0, blockStride = 0;

  std::array<unsigned, 3> blockShape{};
  std::vector<Thread> threads;
  std::vector<unsigned> startOrder;
  std::size_t started = 0;
  unsigned current = 0;
  unsigned waiting = 0;

  /// A ring of the threads whose wait is over.
  std::array<unsigned, mostThreads> ready{};
  unsigned readyBegin = 0, readyEnd = 0;

  std::vector<unsigned> atBarrier;
  bool votes = false, verdict = false;
  std::array<unsigned, mostThreads / warpSize> waitingLanes{};
  std::array<void *, mostThreads> offers{};

  Fiber host;
  Fiber *running = nullptr;
  std::vector<std::unique_ptr<Fiber>> fibers;
  std::vector<Fiber *> idleFibers;
};

thread_local Scheduler *active = nullptr;
thread_local std::uint64_t blocksRun = 0;

void Scheduler::run(const acc2cuda_shape &shape, Kernel launched) {
  kernel = launched;
  random.reset();
  if (const std::optional<std::uint64_t> seed = shuffleSeed())
    random.emplace(*seed);
  layOutThreads(shape);
  orderBlocks(shape);
  position.shape = shape;
  if (Observer *checker = observer())
    checker->lend(offers.data(), sizeof offers);
  active = this;
  if (startBlock()) {
    running = &host;
    switchTo(freshFiber());
  }
  active = nullptr;
  position = outside;
}

void Scheduler::layOutThreads(const acc2cuda_shape &shape) {
  const std::uint64_t count = std::uint64_t{shape.block[0]} * shape.block[1] * shape.block[2];
  if (count == 0 || count > mostThreads)
    fail("a block of " + describe(shape.block) + " threads cannot be launched");
  if (blockShape != std::to_array(shape.block)) {
    blockShape = std::to_array(shape.block);
    threads.clear();
    for (unsigned z = 0; z < shape.block[2]; ++z)
      for (unsigned y = 0; y < shape.block[1]; ++y)
        for (unsigned x = 0; x < shape.block[0]; ++x)
          threads.push_back({{x, y, z}, nullptr, 0, 0});
  }
  startOrder.resize(count);
  std::iota(startOrder.begin(), startOrder.end(), 0U);
}

/// A stride with no factor in common with the count visits each block once, and needs no table.
void Scheduler::orderBlocks(const acc2cuda_shape &shape) {
  blockCount = blocksLeft = std::uint64_t{shape.grid[0]} * shape.grid[1] * shape.grid[2];
  nextBlock = 0;
  blockStride = 1;
  if (!random || blockCount <= 1)
    return;
  nextBlock = (*random)() % blockCount;
  blockStride = (*random)() % blockCount;
  while (std::gcd(blockStride, blockCount) != 1)
    ++blockStride;
}

bool Scheduler::startBlock() {
  if (blocksLeft == 0)
    return false;
  --blocksLeft;
  const unsigned *grid = position.shape.grid;
  position.block[0] = nextBlock % grid[0];
  position.block[1] = nextBlock / grid[0] % grid[1];
  position.block[2] = nextBlock / grid[0] / grid[1];
  position.serial = ++blocksRun;
  nextBlock = (nextBlock + blockStride) % blockCount;
  started = 0;
  if (random)
    std::shuffle(startOrder.begin(), startOrder.end(), *random);
  return true;
}

void Scheduler::become(unsigned thread) {
  current = thread;
  const std::array<unsigned, 3> &coordinates = threads[thread].coordinates;
  position.thread[0] = coordinates[0];
  position.thread[1] = coordinates[1];
  position.thread[2] = coordinates[2];
}

/// Becomes a thread whose wait is over, and returns its fiber, or null if there is none.
Fiber *Scheduler::takeReady() {
  if (readyBegin == readyEnd)
    return nullptr;
  if (random) {
    const unsigned chosen = readyBegin + (*random)() % (readyEnd - readyBegin);
    std::swap(ready[readyBegin % mostThreads], ready[chosen % mostThreads]);
  }
  become(ready[readyBegin++ % mostThreads]);
  --waiting;
  return std::exchange(threads[current].fiber, nullptr);
}

// The processor mispredicts each return that follows a switch, so the way to one is kept inline.
[[gnu::always_inline]] inline void Scheduler::wait() {
  threads[current].fiber = running;
  ++waiting;
  Fiber *next = takeReady();
  if (next == nullptr && started == startOrder.size())
    failMissedBarrier();
  switchTo(next != nullptr ? next : freshFiber());
}

void Scheduler::failMissedBarrier() const {
  const auto waiter = std::ranges::find_if(threads, &Thread::fiber);
  fail("a barrier in a kernel is not reached by all of its threads: in block " +
       describe(position.block) + ", " + std::to_string(atBarrier.size()) +
       " wait for the block, " + std::to_string(waiting - atBarrier.size()) +
       " wait for their warps and " + std::to_string(threads.size() - waiting) +
       " have finished; the first to wait is thread " + describe(waiter->coordinates.data()));
}

[[gnu::always_inline]] inline bool Scheduler::meetBlock(bool vote) {
  votes = votes || vote;
  if (atBarrier.size() + 1 < threads.size()) {
    atBarrier.push_back(current);
    wait();
    // The next barrier cannot change this before every thread has left this one.
    return verdict;
  }
  for (const unsigned thread : atBarrier)
    wake(thread);
  atBarrier.clear();
  if (Observer *checker = observer())
    checker->blockMet();
  verdict = std::exchange(votes, false);
  return verdict;
}

[[gnu::always_inline]] inline void *const *Scheduler::meetWarp(unsigned mask, void *value,
                                                               std::size_t bytes) {
  const unsigned first = current / warpSize * warpSize;
  const unsigned mine = 1U << current % warpSize;
  if ((mask & mine) == 0)
    fail("thread " + describe(position.thread) + " waits for a set of lanes that leaves it out");
  offers[current] = value;

  // Parts of a warp may wait for different things at once, so the masks have to agree.
  unsigned &lanes = waitingLanes[current / warpSize];
  const unsigned others = mask & ~mine;
  bool complete = (lanes & others) == others;
  for (unsigned rest = others; complete && rest != 0; rest &= rest - 1) {
    const Thread &other = threads[first + std::countr_zero(rest)];
    complete = other.mask == mask && other.bytes == bytes;
  }
  if (!complete) {
    threads[current].mask = mask;
    threads[current].bytes = bytes;
    lanes |= mine;
    wait();
    return nullptr;
  }
  lanes &= ~others;
  if (Observer *checker = observer())
    checker->warpMet(current / warpSize, mask);
  for (unsigned rest = others; rest != 0; rest &= rest - 1)
    wake(first + std::countr_zero(rest));
  return &offers[first];
}

Fiber *Scheduler::freshFiber() {
  if (idleFibers.empty()) {
    fibers.push_back(makeFiber(fibers.size()));
    idleFibers.push_back(fibers.back().get());
  }
  Fiber *fiber = idleFibers.back();
  idleFibers.pop_back();
  fiber->stopped = makeContext(fiber->top, runThreads);
  return fiber;
}

[[gnu::always_inline]] inline void Scheduler::switchTo(Fiber *next) {
  Fiber *self = std::exchange(running, next);
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(&self->fakeStack, next->bottom, next->bytes);
  arrive(switchContext(next->stopped, self));
}

[[gnu::always_inline]] inline void Scheduler::arrive(Arrival from) {
  auto *previous = static_cast<Fiber *>(from.data);
  previous->stopped = from.from;
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(running->fakeStack, &previous->bottom, &previous->bytes);
}

/// This never returns, so red zones around its variables would stay behind on the stack.
[[gnu::no_sanitize_address]] void Scheduler::runThreads(Arrival from) noexcept {
  Scheduler &self = *active;
  self.arrive(from);
  Fiber *next = nullptr;
  while (next == nullptr) {
    if (self.started < self.startOrder.size() && self.readyBegin == self.readyEnd) {
      self.become(self.startOrder[self.started++]);
      self.kernel.call(self.kernel.function, self.kernel.arguments);
    } else if (self.waiting != 0) {
      next = self.takeReady();
      if (next == nullptr)
        self.failMissedBarrier();
    } else if (!self.startBlock()) {
      next = &self.host;
    }
  }
  self.idleFibers.push_back(self.running);
  self.switchTo(next);
  std::abort();
}

/// Schedulers that no host thread is using. It is never destroyed, since queued kernels may still
/// run while the program exits.
struct Pool {
  std::mutex mutex;
  std::vector<std::unique_ptr<Scheduler>> idle;

  std::unique_ptr<Scheduler> take() {
    const std::scoped_lock lock(mutex);
    if (idle.empty())
      return std::make_unique<Scheduler>();
    std::unique_ptr<Scheduler> scheduler = std::move(idle.back());
    idle.pop_back();
    return scheduler;
  }

  void giveBack(std::unique_ptr<Scheduler> scheduler) {
    const std::scoped_lock lock(mutex);
    idle.push_back(std::move(scheduler));
  }
};

/// While one lives, the emulator's own code runs in the midst of a kernel's.
class Pause {
public:
  Pause() {
    if (Observer *checker = observer())
      checker->pause();
  }
  Pause(const Pause &) = delete;
  Pause &operator=(const Pause &) = delete;
  ~Pause() {
    if (Observer *checker = observer())
      checker->resume();
  }
};

} // namespace

void runGrid(const acc2cuda_shape &shape, void (*call)(const void *, void **), const void *function,
             void **arguments) {
  if (insideKernel())
    fail("a kernel cannot launch another kernel");
  static Pool &schedulers = *new Pool;
  std::unique_ptr<Scheduler> scheduler = schedulers.take();
  scheduler->run(shape, {call, function, arguments});
  schedulers.giveBack(std::move(scheduler));
}

bool insideKernel() { return active != nullptr; }

std::pair<const void *, const void *> runningStack() {
  const Fiber *fiber = active != nullptr ? active->runningFiber() : nullptr;
  if (fiber == nullptr || fiber->top == nullptr)
    return {};
  return {fiber->bottom, fiber->top};
}

bool meetBlock(bool vote) {
  if (active == nullptr)
    return vote;
  const Pause pause;
  return active->meetBlock(vote);
}

void *const *meetWarp(unsigned mask, void *value, acc2cuda_size bytes) {
  if (active == nullptr)
    return nullptr;
  const Pause pause;
  return active->meetWarp(mask, value, bytes);
}

// All ones is a NaN, and -1.
void resetShared(void *memory, acc2cuda_size bytes) {
  std::memset(memory, 0xff, bytes);
  if (Observer *checker = active != nullptr ? observer() : nullptr)
    checker->share(memory, bytes);
}

char *dynamicShared() {
  alignas(16) static thread_local std::array<char, sharedPerBlock> memory;
  static thread_local unsigned long long owner = 0;
  if (std::exchange(owner, position.serial) != position.serial)
    resetShared(memory.data(), position.shape.shared_bytes);
  return memory.data();
}

} // namespace acc2cuda::emulator
