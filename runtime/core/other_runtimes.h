// Libraries that dlopen loads have a runtime apart from the program's, unless that exports its own.
// One cannot use data that the other holds on a device, and must not go on with a stale host copy.

#ifndef ACC2CUDA_RUNTIME_CORE_OTHER_RUNTIMES_H
#define ACC2CUDA_RUNTIME_CORE_OTHER_RUNTIMES_H

#include "core/present_table.h"

#include <mutex>

namespace acc2cuda::runtime {

/// Ends the program if another runtime of the process has any of the mapping's host data.
void refuseIfPresentElsewhere(const Mapping &mapping);

/// Keeps other runtimes from reading a table while it changes. It must last as long as the process.
[[nodiscard]] std::unique_lock<std::mutex> lockToChange(PresentTable &table);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_OTHER_RUNTIMES_H
