// What the emulator tells a checker, which is a library apart.

#ifndef ACC2CUDA_RUNTIME_EMULATOR_OBSERVER_H
#define ACC2CUDA_RUNTIME_EMULATOR_OBSERVER_H

#include <cstddef>
#include <memory>

namespace acc2cuda::runtime {
class Backend;
} // namespace acc2cuda::runtime

namespace acc2cuda::emulator {

/// Fills new device memory. It is a NaN as a float or a double, a vast integer, and no pointer.
constexpr unsigned poisonPattern = 0x7ffa5a5a;

class Observer {
public:
  virtual ~Observer() = default;

  /// The device that the core is to use in place of this one.
  virtual std::unique_ptr<runtime::Backend> watch(std::unique_ptr<runtime::Backend> device) = 0;
  /// These take the place of the C library's heap for device memory.
  virtual void *allocate(std::size_t bytes) = 0;
  virtual void release(void *memory) = 0;

  /// Memory of the emulator's own that kernels use, such as their threads' stacks.
  virtual void lend(const void *memory, std::size_t bytes) = 0;
  /// A block is about to use a variable in shared memory for the first time.
  virtual void share(const void *memory, std::size_t bytes) = 0;

  /// A kernel's thread hands control to the emulator, and one gets it back.
  virtual void pause() = 0;
  virtual void resume() = 0;
  /// Every thread of the block, or every lane in `mask` of a warp, has reached a barrier.
  virtual void blockMet() = 0;
  virtual void warpMet(unsigned warp, unsigned mask) = 0;
};

/// Null unless the checker is linked in, which defines this.
[[gnu::weak]] Observer &checker();

inline Observer *observer() { return checker != nullptr ? &checker() : nullptr; }

} // namespace acc2cuda::emulator

#endif // ACC2CUDA_RUNTIME_EMULATOR_OBSERVER_H
