/* Which pass of a build for a GPU this is, whichever compiler makes it. The emulator has neither
 * macro.
 *
 *   ACC2CUDA_FOR_GPU   either pass
 *   ACC2CUDA_ARCH      the pass for the device, and its architecture, such as 900
 *
 * Where Clang compiles the device code, the drivers define them. CUDA's own macros then stay
 * undefined, so that the user's libraries see what they see on the host. */

#ifndef ACC2CUDA_SIDE_H
#define ACC2CUDA_SIDE_H

#ifdef __CUDACC__
#define ACC2CUDA_FOR_GPU 1
#endif
#ifdef __CUDA_ARCH__
#define ACC2CUDA_ARCH __CUDA_ARCH__
#if __CUDA_ARCH__ < 700
#error "these kernels need compute capability 7.0; give nvcc -arch=sm_70 or later"
#endif
#endif

#endif /* ACC2CUDA_SIDE_H */
