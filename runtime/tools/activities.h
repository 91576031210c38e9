// Kernels and transfers, timed by the device itself as it runs them.

#ifndef ACC2CUDA_RUNTIME_TOOLS_ACTIVITIES_H
#define ACC2CUDA_RUNTIME_TOOLS_ACTIVITIES_H

#include "core/backend.h"
#include "core/error.h"

namespace acc2cuda::runtime {

struct Activity {
  enum Kind : uint8_t { Kernel, Upload, Download };

  Kind kind = Kernel;
  Site site = {};
  /// The earlier regions whose work a fused kernel does too.
  std::vector<Site> fusedWith;
  /// The kernel's or the variable's.
  const char *name = "";
  int device = 0;
  int queue = 0;
  size_t bytes = 0;
  acc2cuda_shape shape = {};
  KernelResources resources = {};
  /// On the clock of `secondsNow`.
  double start = 0;
  double end = 0;
};

double secondsNow();

/// Has `listener` called for each activity, some time after it has ended, by one thread at a time.
/// Those that have ended by then come before callbacks for the runtime's shutdown that are
/// registered after this call.
void listenToActivities(void (*listener)(const Activity &));

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_TOOLS_ACTIVITIES_H
