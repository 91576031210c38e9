// Helps Clang, while it parses, with what only the host's compiler understands.

#ifndef ACC2CUDA_LIB_PARSER_HOSTLOOKUP_H
#define ACC2CUDA_LIB_PARSER_HOSTLOOKUP_H

#include "Recovery.h"

namespace acc2cuda {

/// The type that the host's compiler gives one of its built-in functions or intrinsics. It is null
/// if there is none, or the function takes arguments of any type.
clang::QualType hostTypeOf(const clang::ASTContext &AST, const HostPreprocessor &Host,
                           llvm::StringRef Name);

/// Has such a function declared when Clang looks for it in vain.
void declareHostBuiltins(clang::Sema &Sema, const HostPreprocessor &Host);

/// An initialiser with an error would spoil each `auto` that is made from its variable, so it gives
/// way to an unknown value. Detached must outlive the parser.
void detachBadInitialisers(clang::Sema &Sema, TokenRecorder &Tokens, const ErrorCollector &Errors,
                           DetachedInitialisers &Detached);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PARSER_HOSTLOOKUP_H
