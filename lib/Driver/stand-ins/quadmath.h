/* The host compiler's quadmath.h, whose folder the translator's parser does not search. */

#include ACC2CUDA_HOST_QUADMATH_H
