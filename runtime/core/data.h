// What data clauses do to the present table. The caller holds the device's lock.

#ifndef ACC2CUDA_RUNTIME_CORE_DATA_H
#define ACC2CUDA_RUNTIME_CORE_DATA_H

#include "core/region.h"

namespace acc2cuda::runtime {

enum class Lifetime : uint8_t { Structured, Dynamic };

/// Whether the region made this mapping and is alone in using it, so that it may still change.
inline bool isNew(const Region &region, const Mapping &mapping) {
  return mapping.creator == region.serial;
}

/// Kernels may write through pointers into these mappings. Where only the region's implicit items
/// brought one, and took it for read only, the bytes that change come back all the same.
void expectWrites(Region &region, std::set<const Mapping *> mappings);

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
