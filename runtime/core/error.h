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
  /// Where a routine returns to.
  const void *caller = nullptr;
};

/// The Site of the routine of openacc.h that this stands in.
#define ACC2CUDA_THIS_CALL (Site{.directive = __func__, .caller = __builtin_return_address(0)})

/// The name of the data that a routine is given, which it cannot know.
inline constexpr char unnamed[] = "(unnamed)";

[[gnu::format(printf, 1, 2)]] std::string format(const char *pattern, ...);

/// Such as "'parallel loop' at solver.c:12", "acc_copyin at solver.c:9" or "acc_copyin in main".
std::string describe(const Site &site);

/// "'a[0:n]'", or "the data" if it is unnamed.
std::string describeData(const char *name);

using ErrorRoutine = void (*)(char *message);
void setErrorRoutine(ErrorRoutine routine);

/// What `fail` exits with, in place of 1.
void setFailureStatus(int status);

/// Prints `message` as an error of the calling thread's innermost region, calls the error
/// callbacks and routine, flushes the program's output and exits. Lines after the first are
/// details.
[[noreturn]] void fail(acc_error_t code, const std::string &message, size_t deviceCode = 0);

void warn(const std::string &message);

/// Whether some thread is in `fail`, after which devices are left alone.
bool failing();

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_ERROR_H
