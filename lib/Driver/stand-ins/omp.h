/* The host compiler's omp.h, for the translator's parser. GCC's copy gives the malloc attribute an
 * argument, which Clang refuses. */

#define __malloc__(deallocator) __malloc__
#include ACC2CUDA_HOST_OMP_H
#undef __malloc__
