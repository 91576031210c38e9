// CUDA's vector and complex types, for the kernels of a C file that calls their functions.

#ifndef ACC2CUDA_DEVICE_CUDA_VECTORS_H
#define ACC2CUDA_DEVICE_CUDA_VECTORS_H

#include <cuComplex.h>
#include <vector_functions.h>

#endif // ACC2CUDA_DEVICE_CUDA_VECTORS_H
