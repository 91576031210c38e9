// Runs the program's exit handlers ahead of the CUDA driver's.
//
// Handlers run in the reverse of the order in which they were registered. The driver registers its
// own when it starts, in main, so it would be gone before any global is destroyed. Starting it
// before main instead would break programs that fork or set CUDA_VISIBLE_DEVICES first.

#include "cuda/teardown.h"

#include "core/memory.h"

#include <cstdlib>
#include <cxxabi.h>
#include <dlfcn.h>
#include <sys/auxv.h>
#include <unistd.h>

/// In the Itanium ABI, what names this executable or library among the owners of exit handlers.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("hidden")]] void *__dso_handle;

namespace acc2cuda::runtime::cuda {
namespace {

const void *moduleOf(const void *address) {
  Dl_info module = {};
  return dladdr(address, &module) != 0 ? module.dli_fbase : nullptr;
}

/// A library's globals must outlast those of the executable. One that is not position-independent
/// has a null handle, and its atexit handlers cannot be told from others'.
bool canFinaliseEarly() {
  return __dso_handle != nullptr &&
         moduleOf(__dso_handle) == moduleOf(pointerTo(getauxval(AT_PHDR)));
}

} // namespace

void outliveTheProgramsDestructors() {
  // A child of fork must leave its parent's CUDA state alone.
  static const pid_t owner = getpid();
  if (canFinaliseEarly())
    std::atexit([] {
      if (getpid() == owner)
        abi::__cxa_finalize(__dso_handle);
    });
}

} // namespace acc2cuda::runtime::cuda
