// Finds the arrays that a loop's iterations use only as working space.

#ifndef ACC2CUDA_ANALYSIS_SCRATCH_H
#define ACC2CUDA_ANALYSIS_SCRATCH_H

#include "acc2cuda/Program/Syntax.h"

namespace acc2cuda {

/// Whether Body reads the local array V, only at elements that it has itself written, and no other
/// code reads what Body leaves there. Each run of Body may then have its own V.
bool isScratchArray(const Stmt &Body, const Variable &V);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_SCRATCH_H
