// Turns a Program into trees: what data moves, which loops go on which axes, and what each kernel
// is given.

#ifndef ACC2CUDA_LOWER_LOWER_H
#define ACC2CUDA_LOWER_LOWER_H

#include "acc2cuda/IR/CodegenOptions.h"
#include "acc2cuda/IR/Tree.h"

namespace acc2cuda {

/// The trees are right as they are, and mean nothing if an error is reported.
Module lower(const Program &P, Diagnostics &Report, const CodegenOptions &Options);

} // namespace acc2cuda

#endif // ACC2CUDA_LOWER_LOWER_H
