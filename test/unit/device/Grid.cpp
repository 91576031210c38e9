// Stands in for the runtime, so that these tests depend on the header and the grid alone.

#include "Grid.h"

#ifndef __CUDACC__
#include "threads.h"
#endif

#include <cstdlib>
#include <cstring>

#ifdef __CUDACC__

void *acc2cuda::test::allocate(std::size_t Bytes) {
  void *Memory = nullptr;
  Bytes = Bytes / 16 * 16 + 16;
  EXPECT_EQ(cudaMallocManaged(&Memory, Bytes), cudaSuccess);
  return std::memset(Memory, 0, Bytes);
}

void acc2cuda::test::release(void *Memory) { EXPECT_EQ(cudaFree(Memory), cudaSuccess); }

void acc2cuda_launch(acc2cuda_region *, acc2cuda_shape Shape, const acc2cuda_kernel *Kernel) {
  const dim3 Grid(Shape.grid[0], Shape.grid[1], Shape.grid[2]);
  const dim3 Block(Shape.block[0], Shape.block[1], Shape.block[2]);
  EXPECT_EQ(cudaLaunchKernel(Kernel->function, Grid, Block, Kernel->arguments), cudaSuccess);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
}

/// Exits with 77, which CTest takes as skipped, where there is no GPU.
int main(int Count, char **Arguments) {
  int Devices = 0;
  if (cudaGetDeviceCount(&Devices) != cudaSuccess || Devices == 0)
    return 77;
  testing::InitGoogleTest(&Count, Arguments);
  return RUN_ALL_TESTS();
}

#else

void *acc2cuda::test::allocate(std::size_t Bytes) { return std::calloc(1, Bytes + 1); }

void acc2cuda::test::release(void *Memory) { std::free(Memory); }

void acc2cuda_launch(acc2cuda_region *, acc2cuda_shape shape, const acc2cuda_kernel *kernel) {
  acc2cuda::emulator::runGrid(shape, kernel->call, kernel->function, kernel->arguments);
}

#endif

void *acc2cuda_device_address(acc2cuda_region *, int, const char *, const volatile void *host) {
  return static_cast<char *>(const_cast<void *>(host)) + acc2cuda::test::AddressShift;
}

void acc2cuda_current_value(acc2cuda_region *region, void *value, const volatile void *host,
                            acc2cuda_size bytes) {
  std::memcpy(value, acc2cuda_device_address(region, 0, "", host), bytes);
}
