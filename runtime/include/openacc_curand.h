/* cuRAND's generators for compute regions. C++ that can see the CUDA Toolkit's headers has all of
 * them. C, and C++ with no toolkit, has the default one, which the runtime holds for the host. */

#ifndef ACC2CUDA_OPENACC_CURAND_H
#define ACC2CUDA_OPENACC_CURAND_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,bugprone-macro-parentheses): this is C. */

#if defined(__cplusplus) && __has_include(<curand_kernel.h>)
#include "acc2cuda/curand_for_both.h"
#else

#ifdef __cplusplus
extern "C" {
#endif

/* The layout is cuRAND's. */
struct curandStateXORWOW {
  unsigned int d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};
typedef struct curandStateXORWOW curandStateXORWOW_t, curandState_t, curandState;

/* The runtime works on a copy of each state, so that -acc-check sees the accesses here. */

void acc2cuda_curand_init(unsigned long long seed, unsigned long long sequence,
                          unsigned long long offset, curandState_t *state);
void acc2cuda_curand_skip(unsigned long long sequences, unsigned long long numbers,
                          curandState_t *state);

static __inline__ void curand_init(unsigned long long seed, unsigned long long sequence,
                                   unsigned long long offset, curandState_t *state) {
  curandState_t copy;
  acc2cuda_curand_init(seed, sequence, offset, &copy);
  *state = copy;
}

static __inline__ void skipahead(unsigned long long numbers, curandState_t *state) {
  curandState_t copy = *state;
  acc2cuda_curand_skip(0, numbers, &copy);
  *state = copy;
}

static __inline__ void skipahead_sequence(unsigned long long sequences, curandState_t *state) {
  curandState_t copy = *state;
  acc2cuda_curand_skip(sequences, 0, &copy);
  *state = copy;
}

#define ACC2CUDA_DRAW(type, name, parameters, arguments)                                           \
  type acc2cuda_##name parameters;                                                                 \
  static __inline__ type name parameters {                                                         \
    curandState_t *const original = state, copy = *state;                                          \
    const type number = (state = &copy, acc2cuda_##name arguments);                                \
    *original = copy;                                                                              \
    return number;                                                                                 \
  }
#include "acc2cuda/xorwow.list"
#undef ACC2CUDA_DRAW

#ifdef __cplusplus
}
#endif

#endif

/* NOLINTEND(modernize-*,readability-identifier-naming,bugprone-macro-parentheses) */

#endif /* ACC2CUDA_OPENACC_CURAND_H */
