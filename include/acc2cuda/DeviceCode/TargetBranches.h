// The `if` statements that choose by where code runs: `if target`, and a test of
// `__builtin_is_device_code()`.

#ifndef ACC2CUDA_DEVICECODE_TARGETBRANCHES_H
#define ACC2CUDA_DEVICECODE_TARGETBRANCHES_H

#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

/// Whether a function tells where its caller runs.
bool asksForTarget(const clang::FunctionDecl &F);

/// Whether no device takes a branch of an `if`.
bool isOnlyForHost(const clang::IfStmt &If, const clang::Stmt *Branch);

/// Its tokens, with a closing semicolon.
TokenRange rangeOfBranch(const Unit &U, const clang::Stmt &Branch);

/// Hides each such branch from the side that cannot take it, and might not compile it.
void separateTargetBranches(const Unit &U);

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICECODE_TARGETBRANCHES_H
