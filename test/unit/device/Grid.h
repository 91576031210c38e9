// Runs the tests' kernels: on the emulator, or on a GPU when nvcc compiles them.

#ifndef ACC2CUDA_TEST_UNIT_DEVICE_GRID_H
#define ACC2CUDA_TEST_UNIT_DEVICE_GRID_H

#include "acc2cuda/device.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <span>
#include <vector>

namespace acc2cuda::test {

/// Zeroed memory that both the host and kernels can use.
void *allocate(std::size_t Bytes);
void release(void *Memory);

template <class Value> class Buffer : public std::span<Value> {
public:
  explicit Buffer(std::size_t Count = 1)
      : std::span<Value>(static_cast<Value *>(allocate(Count * sizeof(Value))), Count) {}
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer() { release(this->data()); }

  Value &operator*() const { return this->front(); }
  Value *operator->() const { return this->data(); }
  std::vector<Value> values() const { return {this->begin(), this->end()}; }
};

inline std::size_t gangsOf(const acc2cuda_shape &Shape) {
  return std::size_t{Shape.grid[0]} * Shape.grid[1] * Shape.grid[2];
}

inline unsigned blockSizeOf(const acc2cuda_shape &Shape) {
  return Shape.block[0] * Shape.block[1] * Shape.block[2];
}

/// Launches a kernel and waits for it.
template <class Kernel, class... Arguments>
void run(Kernel *Function, const acc2cuda_shape &Shape, const Arguments &...Values) {
  acc2cuda_region Region = {1, nullptr};
  launch(Region, "test", Function, Shape, Values...);
}

constexpr acc2cuda_shape OneThread = {{1, 1, 1}, {1, 1, 1}, 0};

/// Blocks of less than a warp, one warp and many, with one worker and several.
constexpr acc2cuda_shape TeamShapes[] = {OneThread,
                                         {{3, 1, 1}, {4, 1, 1}, 0},
                                         {{1, 1, 1}, {32, 1, 1}, 0},
                                         {{5, 1, 1}, {64, 1, 1}, 0},
                                         {{2, 3, 2}, {8, 2, 1}, 0},
                                         {{70, 1, 1}, {8, 8, 1}, 0},
                                         {{2, 1, 1}, {1, 64, 1}, 0},
                                         {{1, 1, 1}, {32, 8, 1}, 0},
                                         {{2, 1, 1}, {1024, 1, 1}, 0}};

inline testing::Message describe(const acc2cuda_shape &Shape) {
  return testing::Message() << gangsOf(Shape) << " gangs of " << Shape.block[1] << " workers of "
                            << Shape.block[0] << " lanes";
}

/// What acc2cuda_device_address adds to an address in these tests.
constexpr int AddressShift = 64;

} // namespace acc2cuda::test

#endif // ACC2CUDA_TEST_UNIT_DEVICE_GRID_H
