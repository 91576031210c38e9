// Ends the program for a kernel that threw, called exit, or called what has no device code.

#ifndef ACC2CUDA_RUNTIME_CORE_STOPS_H
#define ACC2CUDA_RUNTIME_CORE_STOPS_H

#include "acc2cuda/device/output.h"

#include <cstdio>
#include <string>

namespace acc2cuda::runtime {

/// As a record of acc2cuda/device/output.h has it.
struct Stop {
  output::Word kind = output::Failure;
  output::Word detail = 1;
  /// "grid.cpp:15", or nothing.
  std::string place;
  /// It follows "device code".
  std::string what;
};

[[noreturn]] void failAfter(const Stop &stop, int device, size_t deviceCode = 0);

inline FILE *streamOf(output::Word kind) { return kind == output::ToStderr ? stderr : stdout; }

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_STOPS_H
