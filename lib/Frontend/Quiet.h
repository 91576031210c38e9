// Tells which code that runs unseen the analyses can pass over: constructors, destructors and
// default values. Quiet code touches only its arguments and the object that it makes.

#ifndef ACC2CUDA_LIB_FRONTEND_QUIET_H
#define ACC2CUDA_LIB_FRONTEND_QUIET_H

#include "Clang.h"

namespace acc2cuda {

/// For a default argument, or a member's initialiser.
bool isQuiet(const clang::Expr &E, const clang::ASTContext &AST);

/// A quiet constructor reads the object behind a reference, or keeps its address, and never both.
bool isQuiet(const clang::CXXConstructorDecl &Constructor);
bool keepsAddress(const clang::CXXConstructorDecl &Quiet, unsigned Parameter);

bool isQuietlyDestroyed(clang::QualType T);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_FRONTEND_QUIET_H
