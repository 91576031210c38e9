// Handles the signals that a kernel's own instructions raise.

#include "emulator/faults.h"

#include "acc2cuda/device/output.h"
#include "core/backend.h"
#include "core/error.h"
#include "core/polymorphism.h"

#include <csignal>
#include <cxxabi.h>
#include <mutex>

namespace acc2cuda::emulator {
namespace {

constinit thread_local const RunningKernel *running = nullptr;

// The signal interrupts the user's loop and not the C library, so reporting it here is safe enough.
void onFault(int signal, siginfo_t *info, void * /*context*/) {
  if (!running) {
    std::raise(signal);
    return;
  }
  std::string what = running->name;
  if (signal == SIGFPE)
    what += " divided an integer by zero";
  else if (info->si_code == SI_KERNEL)
    what += " used an invalid address, perhaps from memory that nothing has written";
  else
    what += runtime::format(" used an invalid address, %p", info->si_addr);
  runtime::failOnDevice(running->device, what, static_cast<size_t>(signal));
}

void installHandlers() {
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE}) {
    struct sigaction action = {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL)
      continue;
    action.sa_sigaction = onFault;
    action.sa_flags = static_cast<int>(SA_SIGINFO | SA_RESETHAND | SA_NODEFER);
    sigaction(signal, &action, nullptr);
  }
}

} // namespace

RunningKernel::RunningKernel(int device, const char *name) : device(device), name(name) {
  static std::once_flag installed;
  std::call_once(installed, installHandlers);
  running = this;
}

RunningKernel::~RunningKernel() { running = nullptr; }

void stopKernel(const runtime::Stop &stop) { runtime::failAfter(stop, running->device); }

void runThread(const void *kernel, void **arguments) {
  const auto &which = *static_cast<const acc2cuda_kernel *>(kernel);
  const auto threw = [] {
    return "threw " + runtime::demangled(abi::__cxa_current_exception_type()->name());
  };
  try {
    which.call(which.function, arguments);
  } catch (const std::exception &thrown) {
    stopKernel({.what = threw() + ": " + thrown.what()});
  } catch (...) {
    stopKernel({.what = threw()});
  }
}

} // namespace acc2cuda::emulator

void acc2cuda_stop_kernel(acc2cuda::output::Word kind, acc2cuda::output::Word detail,
                          const char *place, const char *what, const char *message) {
  acc2cuda::emulator::stopKernel({kind, detail, place, what + std::string(message)});
}
