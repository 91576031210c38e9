// The functions and types of CUDA's own headers that device code may use.

#ifndef ACC2CUDA_DEVICECODE_CUDALIBRARIES_H
#define ACC2CUDA_DEVICECODE_CUDALIBRARIES_H

#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

enum class CudaLibrary : std::uint8_t {
  None,
  /// cuComplex.h and vector_functions.h, whose functions only compute.
  Vectors,
  /// cuRAND's generators, and <openacc_curand.h>.
  Random,
  Other,
};

/// The library whose header defines an inline function or a struct.
CudaLibrary cudaLibraryOf(const clang::Decl &D);

/// Has the generated file include what a call of F needs, if that is a library's.
void includeCudaLibrary(const Unit &U, const clang::FunctionDecl &F);

/// Whether the kernels' file of a C file gets a struct from such a header.
bool isIncludedRecord(const Unit &U, const clang::RecordDecl &Record);

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICECODE_CUDALIBRARIES_H
