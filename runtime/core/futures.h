// The futures of one thread: their numbers, and the values that the host has seen.

#ifndef ACC2CUDA_RUNTIME_CORE_FUTURES_H
#define ACC2CUDA_RUNTIME_CORE_FUTURES_H

#include "acc2cuda/host.h"
#include "core/memory.h"

#include <array>
#include <deque>
#include <optional>

namespace acc2cuda::runtime {

class Device;

/// A step of a loop makes at most 256 futures. One that a variable carries is at most this much
/// older, and so is a guess that has not been checked, so no slot is needed twice at once.
constexpr uint64_t oldestFuture = ACC2CUDA_SLOTS / 4;

/// A test that the host has passed without knowing its outcome.
struct Guess {
  /// The future of its check.
  uint64_t number = 0;
  int test = 0;
  /// The variables' bytes at the time.
  std::array<uint64_t, ACC2CUDA_MOST_RESTORED> restored = {};
};

/// What a loop has done so far.
struct History {
  struct Test {
    bool outcome = false;
    /// For a guess: how many steps in a row have launched guarded kernels and done nothing else.
    uint64_t steadySteps = 0;
    /// The counts at its last turn.
    uint64_t otherWork = 0;
    uint64_t launches = 0;
  };

  std::array<Test, ACC2CUDA_MOST_TESTS> tests;
  /// Counts what the host has done that it could not do in a step that may be cancelled.
  uint64_t interruptions = 0;
  /// Of guarded kernels: all, and those that have been sent.
  uint64_t launches = 0;
  uint64_t launchesSent = 0;
  /// The first future of the launches that have not been.
  uint64_t firstUnsent = 0;
  bool isSendDue = false;
};

class Futures {
public:
  /// The calling thread's, from its first result until it stops keeping. Else null.
  static Futures *ofThread();
  static Futures &take(Device &device);
  void giveBack();

  explicit Futures(Device &device);
  /// The device's memory goes at a shutdown. The caller holds the device's lock.
  void releaseSlots();

  acc2cuda_keeper addResults(size_t count);
  /// One of the last that were added, and whether it is their last.
  std::pair<uint64_t, bool> result(size_t index) const;
  /// Has the kernel with those results carry out an operation too. None if it has no operand to
  /// wait for, or the kernel has been sent or has its fill.
  std::optional<uint64_t> addOperation(acc2cuda_operation operation, double left, double right);

  static double nameOf(uint64_t number);
  /// None for a plain number.
  std::optional<uint64_t> numberOf(double operand) const;
  /// None for a future that has not been fetched.
  std::optional<double> knownValue(double operand) const;
  /// What a wrong guess has cancelled is 0.
  double fetch(double operand);
  uint64_t nextNumber() const { return next; }
  acc2cuda_slots *slots() const { return static_cast<acc2cuda_slots *>(pointerTo(onDevice)); }

  /// Waits for the checks of the guesses before a future, until one is wrong.
  void checkGuessesBefore(uint64_t number);
  /// The same, for those that need no waiting.
  void pollGuesses();
  /// After a wrong guess, the host is back where it made it.
  void resume();

  Device &device;
  /// Those not known to be right, oldest first.
  std::deque<Guess> guesses;
  /// The first of them is wrong.
  bool isWrong = false;
  History history;

private:
  struct Known {
    uint64_t number = 0;
    double value = 0;
  };

  uint64_t addNumber();
  volatile acc2cuda_size *wordsOf(uint64_t number) const;
  bool tryToFetch(uint64_t number);
  double await(uint64_t number);
  void judgeFirstGuess();

  Address onDevice = 0;
  Address onHost = 0;
  uint64_t next = 1;
  /// The first since it was taken.
  uint64_t first = 1;
  /// The latest kernel's, as it was launched.
  acc2cuda_keeper keeper = {};
  size_t resultCount = 0;
  std::array<Known, ACC2CUDA_SLOTS> known;
};

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_FUTURES_H
