// A library that dlopen loads has a runtime of its own, unless the program exports one. It cannot
// use data that another runtime holds on a device, and must not go on with the host's stale copy.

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
