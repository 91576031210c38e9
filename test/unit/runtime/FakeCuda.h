// What tests can ask of the stand-in for the CUDA runtime.

#ifndef ACC2CUDA_TEST_UNIT_RUNTIME_FAKECUDA_H
#define ACC2CUDA_TEST_UNIT_RUNTIME_FAKECUDA_H

#include <cuda_runtime_api.h>

// The variables FAKE_DRIVER and FAKE_HAS_GPU give the driver's version, and whether it finds a GPU.

/// Every later call reports this error.
void failFakeCuda(cudaError_t error);
inline void hitBadAddress() { failFakeCuda(cudaErrorIllegalAddress); }

extern int fakeMallocCalls;

struct GraphCalls {
  int made = 0;
  int destroyed = 0;
  int patched = 0;
  int launched = 0;
};

extern GraphCalls fakeGraphCalls;

#endif // ACC2CUDA_TEST_UNIT_RUNTIME_FAKECUDA_H
