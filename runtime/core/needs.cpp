// Gathers the needs of the program's files. The loader runs their constructors one at a time.

#include "core/needs.h"

#include "acc2cuda/host.h"

#include <algorithm>

namespace acc2cuda::runtime {

constinit Needs programNeeds;

} // namespace acc2cuda::runtime

using acc2cuda::runtime::programNeeds;

void acc2cuda_need_stack(acc2cuda_size bytes) {
  programNeeds.stackBytes = std::max<size_t>(programNeeds.stackBytes, bytes);
  ++programNeeds.version;
}

// One file's routine may call another's.
void acc2cuda_need_heap(acc2cuda_size work_bytes) {
  programNeeds.workBytes += work_bytes;
  programNeeds.usesHeap = true;
  ++programNeeds.version;
}
