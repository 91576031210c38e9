// The dependence test for fusing kernels, on the addresses and trip counts of one launch.

#ifndef ACC2CUDA_RUNTIME_CORE_FOOTPRINTS_H
#define ACC2CUDA_RUNTIME_CORE_FOOTPRINTS_H

#include "acc2cuda/host/fusion.h"

#include <optional>

namespace acc2cuda::runtime {

// Both also require that what is written through one parameter is touched through no other, since
// the fused kernel's are `__restrict__`.

/// The parts have the same iterations, and meet only within one.
bool canShareOneLoop(const acc2cuda_footprints &parts);
/// No part touches what another writes.
bool canRunSideBySide(const acc2cuda_footprints &parts);

/// The same as canShareOneLoop, for a first part whose nest covers only some of the others' single
/// loop. Each of its iterations goes to the one that reads what it writes.
std::optional<acc2cuda_embedding> embedFirstPart(const acc2cuda_footprints &parts);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_FOOTPRINTS_H
