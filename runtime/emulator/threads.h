// Runs a kernel's grid on the calling host thread.

#ifndef ACC2CUDA_RUNTIME_EMULATOR_THREADS_H
#define ACC2CUDA_RUNTIME_EMULATOR_THREADS_H

#include "acc2cuda/host.h"

#include <utility>

namespace acc2cuda::emulator {

/// The most dynamic shared memory that a block can have.
constexpr unsigned sharedPerBlock = 128 * 1024;

/// Calls `call(function, arguments)` as each thread of the grid, a block at a time. With
/// ACC2CUDA_SHUFFLE set to a number, the order of blocks and threads follows that seed. A barrier
/// that some threads miss ends the program. Several host threads may each run a grid at once.
void runGrid(const acc2cuda_shape &shape, void (*call)(const void *, void **), const void *function,
             void **arguments);

/// Whether the caller is a thread of a grid.
bool insideKernel();

/// The bottom and the top of the stack that a grid's thread is running on. Both are null outside
/// one.
std::pair<const void *, const void *> runningStack();

} // namespace acc2cuda::emulator

#endif // ACC2CUDA_RUNTIME_EMULATOR_THREADS_H
