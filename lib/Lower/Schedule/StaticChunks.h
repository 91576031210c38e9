// Whether the chunk size of `gang(static:n)` can make a difference.

#ifndef ACC2CUDA_LIB_LOWER_SCHEDULE_STATICCHUNKS_H
#define ACC2CUDA_LIB_LOWER_SCHEDULE_STATICCHUNKS_H

#include "Context.h"
#include "acc2cuda/Analysis/Loops.h"
#include "acc2cuda/Analysis/ThreadIndices.h"

namespace acc2cuda {

inline bool hasChunk(const LoopSite &Site) {
  const ClauseUse Gang = Site.find(ClauseKind::Gang);
  return Gang && Gang.Written->Chunk && !Gang.Written->Chunk->empty();
}

/// It cannot in a region that is one `gang vector` loop, with any number of gangs: no other code
/// shares a gang with an iteration, and a chunk's iterations run side by side.
inline bool heedsChunk(const LowerContext &C, const LoopSite &Site) {
  return hasChunk(Site) && (!C.Options.Optimise || C.Construct == nullptr || C.Sites.size() != 1 ||
                            &unwrapped(*C.Body) != Site.Loop || C.find(ClauseKind::NumGangs) ||
                            !Site.find(ClauseKind::Vector) || asksForThreadIndex(C.P, *C.Body));
}

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_LOWER_SCHEDULE_STATICCHUNKS_H
