// Reads a file into what the later layers need, with no Clang in it.

#ifndef ACC2CUDA_FRONTEND_FRONTEND_H
#define ACC2CUDA_FRONTEND_FRONTEND_H

#include "acc2cuda/Parser/Parser.h"

#include <memory>

namespace acc2cuda {

/// Check the result's Report before using the rest of it.
std::unique_ptr<Program> readProgram(const ParserOptions &Options);

} // namespace acc2cuda

#endif // ACC2CUDA_FRONTEND_FRONTEND_H
