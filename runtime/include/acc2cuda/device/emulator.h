// What the emulator offers to a kernel that it runs, in place of a GPU's registers and barriers.

#ifndef ACC2CUDA_DEVICE_EMULATOR_H
#define ACC2CUDA_DEVICE_EMULATOR_H

#include "../host.h"

namespace acc2cuda { // NOLINT(modernize-concat-nested-namespaces): this is C++11.
namespace emulator {

struct Position {
  unsigned thread[3];
  unsigned block[3];
  acc2cuda_shape shape;
  /// Differs for each block that a host thread runs. Zero outside a kernel.
  unsigned long long serial;
};

/// Outside a kernel this is the one thread of a grid of one block.
extern __thread Position position;

/// Waits for every thread of the block, and tells whether any of them voted true.
bool meetBlock(bool vote);

/// Waits for the warp's lanes in `mask`, each of which offers `bytes` bytes at `value`. The last to
/// arrive gets the offers, indexed by lane, and does the exchange for all: the others stay still
/// until it next waits. They get null.
void *const *meetWarp(unsigned mask, void *value, acc2cuda_size bytes);

/// Gives a block's variable in shared memory a value that shows if it is read before it is written.
void resetShared(void *memory, acc2cuda_size bytes);

/// The block's `shape.shared_bytes` of shared memory.
char *dynamicShared();

} // namespace emulator
} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_EMULATOR_H
