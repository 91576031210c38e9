/* Included before every file that is compiled under one of NVIDIA's names, such as nvc++.
 *
 * These macros are not given as flags, because CUDA's headers must learn which compiler really
 * reads them: for NVIDIA's they use built-in functions that no other has. nvcc reads cuda_runtime.h
 * before this file, and Thrust, CUB and libcu++ ask only once, in the header below. */

#ifndef ACC2CUDA_NVHPC_H
#define ACC2CUDA_NVHPC_H

#include "side.h"

/* Unless nvcc has been given one of those names as its host compiler. */
#ifdef __NVCC__
#include <cuda_runtime.h>
#endif

#if defined(__cplusplus) && !defined(__ASSEMBLER__)
#if __cplusplus >= 201103L && __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda/std/__cccl/compiler.h>
#endif
#if __cplusplus >= 201103L
#include "nvhpc_atomics.h"
#endif
#endif

/* The first release for CUDA 13. The drivers' --version names it too. */
#define __NVCOMPILER 1
#define __NVCOMPILER_MAJOR__ 25
#define __NVCOMPILER_MINOR__ 9
#define __NVCOMPILER_PATCHLEVEL__ 0
#define __NVCOMPILER_LLVM__ 1

#define __PGI 1
#define __PGIC__ __NVCOMPILER_MAJOR__
#define __PGIC_MINOR__ __NVCOMPILER_MINOR__
#define __PGIC_PATCHLEVEL__ __NVCOMPILER_PATCHLEVEL__
#define __PGLLVM__ 1

/* The translator's parser sees functions, and its output defines them in <acc2cuda/host/target.h>.
 * A file that is not translated has device code only if it is CUDA. */
#if defined(ACC2CUDA_IN_PARSER)
int __builtin_is_device_code(void);
int __builtin_current_device_sm(void);
#ifdef __cplusplus
template <class Set> bool ACC2CUDA_IS_TARGET(Set targets);
#endif
#elif defined(ACC2CUDA_ARCH)
#define __builtin_is_device_code() 1
#define __builtin_current_device_sm() (ACC2CUDA_ARCH / 10)
#else
#define __builtin_is_device_code() 0
#define __builtin_current_device_sm() 0
#endif

#endif /* ACC2CUDA_NVHPC_H */
