// Ends the program with a message that says where and why.

#ifndef ACC2CUDA_RUNTIME_CORE_ERROR_H
#define ACC2CUDA_RUNTIME_CORE_ERROR_H

#include "acc_callback.h"

#include <string>

namespace acc2cuda::runtime {

/// A directive in the user's source, or a routine of openacc.h, which has no file.
struct Site {
  const char *directive = "";
  const char *file = nullptr;
  int line = 0;
  const char *function = nullptr;
};

[[gnu::format(printf, 1, 2)]] std::string format(const char *pattern, ...);

/// Such as "'parallel loop' at solver.c:12" or "acc_copyin".
std::string describe(const Site &site);

/// Prints `message` as an error of the calling thread's innermost region, calls the error
/// callbacks, flushes the program's output and exits. Lines after the first are details.
[[noreturn]] void fail(acc_error_t code, const std::string &message, size_t deviceCode = 0);

void warn(const std::string &message);

/// Whether some thread is in `fail`, after which devices are left alone.
bool failing();

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_ERROR_H
