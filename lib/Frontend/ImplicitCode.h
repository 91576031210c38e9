// Tells which code that runs unseen the analyses can pass over: constructors, destructors and
// default values. Self-contained code touches only its arguments and the object that it makes.

#ifndef ACC2CUDA_LIB_FRONTEND_IMPLICITCODE_H
#define ACC2CUDA_LIB_FRONTEND_IMPLICITCODE_H

#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

/// For a default argument, or a member's initialiser.
bool isSelfContained(const clang::Expr &E, const clang::ASTContext &AST);

/// A self-contained constructor reads the object behind a reference, or keeps its address, and
/// never both.
bool isSelfContained(const clang::CXXConstructorDecl &Constructor);
bool keepsAddress(const clang::CXXConstructorDecl &Constructor, unsigned Parameter);

bool hasSelfContainedDestructor(clang::QualType T);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_FRONTEND_IMPLICITCODE_H
