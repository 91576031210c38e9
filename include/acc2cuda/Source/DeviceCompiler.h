// Who is to compile a file's device code.

#ifndef ACC2CUDA_SOURCE_DEVICECOMPILER_H
#define ACC2CUDA_SOURCE_DEVICECOMPILER_H

#include <cstdint>

namespace acc2cuda {

/// Either is nvcc for what it can take, and Clang for the rest.
enum class DeviceCompiler : std::uint8_t { Either, Nvcc, Clang };

} // namespace acc2cuda

#endif // ACC2CUDA_SOURCE_DEVICECOMPILER_H
