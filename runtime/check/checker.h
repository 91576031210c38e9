// -acc-check: a library that watches an emulated program for the classic mistakes.
//
//   hooks    the program's accesses, which the compiler reports as it would to ThreadSanitizer
//   device   the core's transfers, launches and waits
//   kernel, strays, mirrors   judge them, with the help of areas and queues
//   report   says what is wrong, and where

#ifndef ACC2CUDA_RUNTIME_CHECK_CHECKER_H
#define ACC2CUDA_RUNTIME_CHECK_CHECKER_H

#include "check/kernel.h"

#include <mutex>

namespace acc2cuda::check {

/// Whose code the calling thread is running. The linker may give the checker the program's own
/// copy of an inline function, so its accesses have to be told apart.
enum class Mode : uint8_t { Host, Kernel, Unchecked };
extern constinit thread_local Mode mode;

struct Checker {
  /// Guards the rest. A kernel holds it throughout.
  std::recursive_mutex mutex;
  Areas areas;
  Queues queues;
  Mirrors mirrors{areas, queues};
  KernelWatch kernel{areas, queues, mirrors};
};

/// Gives the checker's own code its state, under the lock.
class Inside {
public:
  Inside() : outer(std::exchange(mode, Mode::Unchecked)), checker(instance()) {
    if (outer != Mode::Kernel)
      checker.mutex.lock();
  }
  Inside(const Inside &) = delete;
  Inside &operator=(const Inside &) = delete;
  ~Inside() {
    if (outer != Mode::Kernel)
      checker.mutex.unlock();
    mode = outer;
  }

  Checker *operator->() const { return &checker; }

private:
  /// Never destroyed, because the program's static destructors are checked too.
  static Checker &instance() {
    static Checker &only = *new Checker;
    return only;
  }

  const Mode outer;
  Checker &checker;
};

/// A device that does its work at once, on `device`, and tells the checker.
std::unique_ptr<Backend> checkedDevice(std::unique_ptr<Backend> device);

} // namespace acc2cuda::check

#endif // ACC2CUDA_RUNTIME_CHECK_CHECKER_H
