// Samples a thread's state on a timer of the processor time that it uses. A thread that computes is
// never found in the same state twice, and one that spins has only a few.

#include "emulator/watchdog.h"

#include "acc2cuda/device/emulator.h"
#include "core/backend.h"
#include "core/error.h"
#include "emulator/threads.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <mutex>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace acc2cuda::emulator {
namespace {

using runtime::Address;
using runtime::addressOf;
using runtime::Range;

/// Programs ignore this one by default, and debuggers pass it on without stopping.
constexpr int tickSignal = SIGURG;
constexpr itimerspec ticking = {.it_interval = {0, 10'000'000}, .it_value = {0, 500'000'000}};
/// How many samples must find a state again.
constexpr unsigned repeatsOfASpin = 16;
constexpr unsigned ticksOfALongBlock = 1000;

/// The states that a thread has lately been found in.
class States {
public:
  /// Whether enough samples have been old states. If so, it starts again.
  bool spins(uint64_t state) {
    if (std::ranges::find(seen, state) == seen.end())
      seen[count++ % seen.size()] = state;
    else
      ++repeats;
    if (repeats < repeatsOfASpin)
      return false;
    *this = {};
    return true;
  }

private:
  std::array<uint64_t, 256> seen = {};
  size_t count = 0;
  unsigned repeats = 0;
};

/// Has no destructor, because kernels may run while the thread's do.
struct Watchdog {
  int timer = -1;
  pid_t process = 0;
  bool isTicking = false;
  Range hostStack;
  const KernelWatch *kernel = nullptr;
  States states;
  /// The device's memory when the thread last seemed to spin.
  uint64_t memory = 0;
  uint64_t block = 0;
  unsigned ticksInBlock = 0;
};

constinit thread_local Watchdog watchdog;
std::atomic<int> queuedKernels = 0;

// Timers go through system calls, since older C libraries keep their functions in librt.
void setTicking(bool isOn) {
  const itimerspec setting = isOn ? ticking : itimerspec{};
  if (std::exchange(watchdog.isTicking, isOn) != isOn)
    syscall(SYS_timer_settime, watchdog.timer, 0, &setting, nullptr);
}

/// The system saves a thread's registers on its stack, so these bytes hold all of its own state.
/// They are empty if it is between stacks, or if a sanitizer has moved the registers elsewhere.
Range stateOf(const void *context, Range stack) {
  return stack.contains(addressOf(context)) ? Range{addressOf(context), stack.end} : Range{};
}

bool hasOtherThreads() {
  struct stat tasks = {};
  return stat("/proc/self/task", &tasks) != 0 || tasks.st_nlink != 3;
}

/// The signal may have interrupted the C library, so this takes no memory and no lock.
void warnOnce(std::atomic_flag &warned, const char *subject, const char *rest) {
  if (warned.test_and_set())
    return;
  std::array<char, 1024> text = {};
  std::snprintf(text.data(), text.size(), "acc2cuda: warning: %.512s %s\n", subject, rest);
  [[maybe_unused]] const ssize_t written =
      write(STDERR_FILENO, text.data(), std::strlen(text.data()));
}

void sampleKernel(const KernelWatch &kernel, const void *context) {
  if (std::exchange(watchdog.block, position.serial) != position.serial)
    watchdog.ticksInBlock = 0;
  static std::atomic_flag warned;
  if (++watchdog.ticksInBlock == ticksOfALongBlock)
    warnOnce(warned, kernel.name,
             "has spent 10 s in one block; if it waits there for another gang, lane or queue, it "
             "will never end, since the emulator runs them one at a time");

  const auto [bottom, top] = runningStack();
  const Range state = stateOf(context, {addressOf(bottom), addressOf(top)});
  const uint64_t thread = digestOf({addressOf(&position), addressOf(&position + 1)});
  if (state.size() == 0 || !watchdog.states.spins(digestOf(state, thread)))
    return;
  const uint64_t memory = kernel.digestOfMemory() + thread;
  if (std::exchange(watchdog.memory, memory) == memory && !hasOtherThreads())
    runtime::failOnDevice(
        kernel.device, runtime::format("%s spins on memory that nothing will change", kernel.name),
        0,
        "OpenACC does not promise that gangs, lanes or queues run at the same time, and the "
        "emulator runs them one by one; put the work that is waited for in an earlier region");
}

void sampleHost(const void *context) {
  static std::atomic_flag warned;
  Range state = stateOf(context, watchdog.hostStack);
  state.end = std::min(state.end, state.begin + (64 * runtime::KiB));
  if (state.size() != 0 && watchdog.states.spins(digestOf(state)))
    warnOnce(warned, "the host spins",
             "while a kernel is queued, which the emulator runs only when something waits for it; "
             "use 'wait', or poll with acc_async_test");
}

void onTick(int /*signal*/, siginfo_t * /*info*/, void *context) {
  const int error = errno;
  if (watchdog.kernel)
    sampleKernel(*watchdog.kernel, context);
  else if (queuedKernels != 0)
    sampleHost(context);
  else
    setTicking(false);
  errno = error;
}

void deleteTimer(void * /*unused*/) {
  syscall(SYS_timer_delete, watchdog.timer);
  watchdog = {};
}

/// Does nothing if the program has its own use for the signal.
void start() {
  static pthread_key_t threadExit = 0;
  static const bool hasSignal = [] {
    struct sigaction action = {};
    if (sigaction(tickSignal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL)
      return false;
    action.sa_sigaction = onTick;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    return pthread_key_create(&threadExit, deleteTimer) == 0 &&
           sigaction(tickSignal, &action, nullptr) == 0;
  }();
  // A forked child has none of its parent's timers.
  if (hasSignal && watchdog.process != getpid()) {
    watchdog = {.process = getpid()};
    sigevent event = {.sigev_signo = tickSignal, .sigev_notify = SIGEV_THREAD_ID};
    event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
    syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &watchdog.timer);
    pthread_setspecific(threadExit, &watchdog);
  }
  setTicking(true);
}

Range stackOfThisThread() {
  pthread_attr_t attributes;
  void *bottom = nullptr;
  size_t bytes = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &bottom, &bytes);
    pthread_attr_destroy(&attributes);
  }
  return {addressOf(bottom), addressOf(bottom) + bytes};
}

} // namespace

// A stack has the sanitizer's guards between its variables.
[[gnu::no_sanitize_address, gnu::no_sanitize_thread]] uint64_t digestOf(Range bytes,
                                                                        uint64_t seed) {
  constexpr uint64_t prime = 0x100000001b3;
  for (Address at = bytes.begin; at != bytes.end; ++at)
    seed = (seed ^ *static_cast<const volatile unsigned char *>(runtime::pointerTo(at))) * prime;
  return seed;
}

KernelWatch::KernelWatch(int device, const char *name, uint64_t (*digestOfMemory)())
    : device(device), name(name), digestOfMemory(digestOfMemory) {
  start();
  watchdog.kernel = this;
}

KernelWatch::~KernelWatch() {
  watchdog.kernel = nullptr;
  if (queuedKernels == 0)
    setTicking(false);
}

HostWatch::HostWatch() {
  ++queuedKernels;
  start();
  if (watchdog.hostStack.size() == 0)
    watchdog.hostStack = stackOfThisThread();
}

HostWatch::~HostWatch() {
  if (--queuedKernels == 0)
    setTicking(false);
}

} // namespace acc2cuda::emulator
