// Carries on past Clang's errors in host code that the host's compiler accepts.
//
// Where Clang marks the expression that it could not read, only that expression is lost. Any other
// error loses its whole function. What is lost becomes UnreadCode, which may do anything, and which
// neither directives nor device code may depend on.

#ifndef ACC2CUDA_LIB_PARSER_RECOVERY_H
#define ACC2CUDA_LIB_PARSER_RECOVERY_H

#include "ParseErrors.h"
#include "acc2cuda/Parser/Unit.h"
#include "acc2cuda/Source/HostPreprocessor.h"

namespace acc2cuda {

/// The initialisers that Clang could not read, each of which has given way to an unknown value.
using DetachedInitialisers = llvm::DenseMap<const clang::VarDecl *, const clang::Expr *>;

/// Fills U.Unread, and excuses the errors that it accounts for. Returns whether the translation can
/// go on; if not, some error is left to report.
bool recover(Unit &U, const HostPreprocessor &Host, const DetachedInitialisers &Detached,
             std::vector<ParseError> &Errors);

// UnseenInstances.cpp

/// The first of U.Unread that may instantiate a template with directives, or null. Clang would not
/// have made that instantiation, so it would have no kernels of its own.
const UnreadCode *findUnseenInstantiation(const Unit &U);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PARSER_RECOVERY_H
