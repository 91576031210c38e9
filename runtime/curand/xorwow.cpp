// cuRAND's default generator on the host, for the C interface in openacc_curand.h.

#include "core/error.h"

#if __has_include(<curand_kernel.h>)
#include "acc2cuda/curand_for_both.h"

static_assert(sizeof(curandState_t) == 48 && offsetof(curandState_t, boxmuller_extra) == 32,
              "openacc_curand.h repeats this layout");
#define ACC2CUDA_CALL(call) return call
#else
struct curandState_t;
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define ACC2CUDA_CALL(call)                                                                        \
  acc2cuda::runtime::fail(acc_error_system,                                                        \
                          "this acc2cuda was built without cuRAND's headers, so it has no "        \
                          "generators\nbuild it again with a CUDA Toolkit at hand")
#endif

extern "C" {

void acc2cuda_curand_init(unsigned long long seed, unsigned long long sequence,
                          unsigned long long offset, curandState_t *state) {
  ACC2CUDA_CALL(curand_init(seed, sequence, offset, state));
}

void acc2cuda_curand_skip(unsigned long long sequences, unsigned long long numbers,
                          curandState_t *state) {
  ACC2CUDA_CALL((skipahead_sequence(sequences, state), skipahead(numbers, state)));
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): the lists bring their own
#define ACC2CUDA_DRAW(type, name, parameters, arguments)                                           \
  type acc2cuda_##name parameters { ACC2CUDA_CALL(name arguments); }
#include "acc2cuda/xorwow.list"
}
