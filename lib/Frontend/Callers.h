// The host functions that lead to directives, and the names by which files call each other's.

#ifndef ACC2CUDA_LIB_FRONTEND_CALLERS_H
#define ACC2CUDA_LIB_FRONTEND_CALLERS_H

#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

/// The plain functions of the main file that hold no directive, and call one that does, directly or
/// through each other.
std::vector<const clang::FunctionDecl *>
findCallers(const Unit &U, const llvm::DenseSet<const clang::FunctionDecl *> &OnDevice);

/// Whether other files or instantiations may have code of their own for the same text.
bool mayHaveCopies(const clang::FunctionDecl &F);

/// F's name for the linker, if a call by that name runs one definition in the whole program.
std::string symbolOf(const clang::FunctionDecl &F);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_FRONTEND_CALLERS_H
