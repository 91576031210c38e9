// The calls that do not simply run the function that they name.

#ifndef ACC2CUDA_DEVICECODE_SPECIALCALLS_H
#define ACC2CUDA_DEVICECODE_SPECIALCALLS_H

#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

bool isVirtualCall(const clang::CallExpr &Call);
/// The object of a member's call, or the pointer to it.
const clang::Expr &objectOf(const clang::CallExpr &Call);
/// The one function that a virtual call can reach, or null.
const clang::CXXMethodDecl *finalOverrider(const clang::CallExpr &Call);

/// Whether a variable is `stderr`, `std::cout` or one of their kin, which no kernel is given.
bool isStandardStream(const Unit &U, const clang::ValueDecl &D);
/// The `stdout` or `stderr` in the user's call of fprintf or one of its kin, or null.
const clang::DeclRefExpr *streamOf(const Unit &U, const clang::CallExpr &Call);
/// Whether the user calls exit or abort.
bool endsProgram(const Unit &U, const clang::CallExpr &Call);
/// The literal or the local string that an exception is made from, or null.
const clang::Expr *messageOf(const clang::CXXThrowExpr &Throw);

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICECODE_SPECIALCALLS_H
