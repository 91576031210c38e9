/* Included before and after the headers that -include names, if one of them asks for nvcc. The
 * first time it hides nvcc's macros, and the second time it brings them back. */

#include "side.h"

#ifndef ACC2CUDA_NVCC_IS_HIDDEN
#define ACC2CUDA_NVCC_IS_HIDDEN
#pragma push_macro("__CUDACC__")
#pragma push_macro("__CUDACC_VER_MAJOR__")
#pragma push_macro("__CUDA_ARCH__")
#pragma push_macro("__NVCC__")
#undef __CUDACC__
#undef __CUDACC_VER_MAJOR__
#undef __CUDA_ARCH__
#undef __NVCC__
#else
#pragma pop_macro("__CUDACC__")
#pragma pop_macro("__CUDACC_VER_MAJOR__")
#pragma pop_macro("__CUDA_ARCH__")
#pragma pop_macro("__NVCC__")
#endif
