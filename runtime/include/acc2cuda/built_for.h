/* Included by the drivers, to leave in an object a local symbol that says how it was built, such as
 * acc2cuda.built_for.gpu.sm_90. They read it back when they link. */

#ifndef ACC2CUDA_BUILT_FOR_H
#define ACC2CUDA_BUILT_FOR_H

#if defined(ACC2CUDA_BUILT_FOR) && !defined(__CUDA_ARCH__)
__asm__(".set acc2cuda.built_for." ACC2CUDA_BUILT_FOR ", 1");
#endif

#endif /* ACC2CUDA_BUILT_FOR_H */
