// The profiling tools that come with the runtime. Each is a set of callbacks, as any other tool is.

#ifndef ACC2CUDA_RUNTIME_TOOLS_TOOLS_H
#define ACC2CUDA_RUNTIME_TOOLS_TOOLS_H

#include "acc_callback.h"

#include <string>

namespace acc2cuda::runtime {

/// ACC_NOTIFY: a line on stderr for each event of the kinds in `mask`.
void registerNotifier(int mask);

/// ACC_TIME: a table of regions at exit, and advice.
void registerTimer();

/// ACC2CUDA_TRACE: a timeline of threads and queues, in the Trace Event format.
void registerTimeline(const std::string &path);

/// Has `start` and `end` called around compute constructs, updates, and the entries and exits of
/// data.
void registerAroundRegions(acc_callback start, acc_callback end);

/// During such a callback, a name such as "parallel loop solver.c:12" or "data solver.c:9 (exit)".
std::string currentRegionName();

/// Such as "128" or "32x8".
std::string describeExtent(const unsigned (&extent)[3]);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_TOOLS_TOOLS_H
