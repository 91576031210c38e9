// What the environment, and the flags of the build, ask of the runtime.

#ifndef ACC2CUDA_RUNTIME_CORE_SETTINGS_H
#define ACC2CUDA_RUNTIME_CORE_SETTINGS_H

#include <optional>
#include <string>

namespace acc2cuda::runtime {

/// A variable's value without surrounding blanks, or "". A name that starts with ACC_ may also
/// have the prefix NVCOMPILER_, NV_ or PGI_.
std::string environmentText(const std::string &name);

/// The same as a number, which is an error unless it is at least `least`.
std::optional<int> environmentNumber(const std::string &name, int least);

/// The same as a number of bytes, which may end in KB, MB or GB, or in their first letters.
std::optional<size_t> environmentBytes(const std::string &name);

/// Whether some file of the program has made one of the requests in acc2cuda/requests.h.
bool isRequested(int request);

/// The cores that this thread may run on, which under a batch system are not all of them.
int availableCores();

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_SETTINGS_H
