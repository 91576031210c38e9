// Finds launches in a row for which the program has a fused kernel.

#ifndef ACC2CUDA_RUNTIME_CORE_FUSION_H
#define ACC2CUDA_RUNTIME_CORE_FUSION_H

#include "core/backend.h"

namespace acc2cuda::runtime {

/// Makes `fused` of as many of the first launches as it can. Returns how many: 0, or at least 2.
size_t fuse(LaunchSequence launches, Backend &backend, const Properties &device,
            SavedLaunch &fused);

/// Whether the last of these launches may yet be fused with some that follow.
bool mayAwaitParts(LaunchSequence launches);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_FUSION_H
