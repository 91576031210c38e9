// What tests can ask of the stand-in for the CUDA runtime.

#ifndef ACC2CUDA_TEST_UNIT_RUNTIME_FAKECUDA_H
#define ACC2CUDA_TEST_UNIT_RUNTIME_FAKECUDA_H

/// Every later call reports an illegal access.
void failFakeCuda();

struct GraphCalls {
  int made = 0;
  int destroyed = 0;
  int patched = 0;
  int launched = 0;
};

extern GraphCalls fakeGraphCalls;

#endif // ACC2CUDA_TEST_UNIT_RUNTIME_FAKECUDA_H
