// What data clauses do to the present table. The caller holds the device's lock.

#ifndef ACC2CUDA_RUNTIME_CORE_DATA_H
#define ACC2CUDA_RUNTIME_CORE_DATA_H

#include "core/region.h"

namespace acc2cuda::runtime {

enum class Lifetime : uint8_t { Structured, Dynamic };

// Each takes one piece of an item, and leaves the region with patches to apply.

/// A clause on entry to a region, or of enter data.
void enterPiece(Region &region, Lifetime lifetime, int action, const char *name,
                const Piece &piece);

/// A clause of exit data. The data leaves when the region ends, so that all clauses have a say.
void exitPiece(Region &region, int action, const char *name, const Piece &piece);

void updatePiece(Region &region, int action, const char *name, const Piece &piece);

/// Takes back the region's references, and copies out and deletes what no other holds.
void undoItems(Region &region);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_DATA_H
