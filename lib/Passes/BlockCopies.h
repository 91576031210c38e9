// What the passes that give a block its own copies of an array have in common.

#ifndef ACC2CUDA_PASSES_BLOCKCOPIES_H
#define ACC2CUDA_PASSES_BLOCKCOPIES_H

#include "Pass.h"

namespace acc2cuda {

/// Whether a kernel has threads that can share copies, and has no other use for dynamic shared
/// memory.
bool canHaveCopies(const Node &Kernel);

/// Declares the copies before the kernel's code, and flushes them after it.
void addCopies(Node &Kernel, const op::PrivatiseArray &Copies);

} // namespace acc2cuda

#endif // ACC2CUDA_PASSES_BLOCKCOPIES_H
