// Keeps the text that is analysed the same as the text that is compiled.
//
// The user's files are read by Clang, and then compiled by the host's compiler or by nvcc, each of
// which has macros of its own. They are to see the host's compiler alone, as under any OpenACC
// compiler. The toolchain's own headers go on seeing whichever compiler reads them.

#ifndef ACC2CUDA_LIB_PARSER_HOSTMACROS_H
#define ACC2CUDA_LIB_PARSER_HOSTMACROS_H

#include "acc2cuda/Parser/TokenRecorder.h"
#include "acc2cuda/Source/HostPreprocessor.h"

namespace acc2cuda {

bool isGcc(const HostPreprocessor &Host);
/// Whether in the host's C an enumerator that fits an int is one, even if its neighbours do not
/// fit.
bool predatesC23Enumerators(const HostPreprocessor &Host);

// Call these before parsing starts.

/// Gives the user's files the host compiler's predefined macros, feature tests and built-in
/// functions in the place of Clang's.
void showHostMacros(clang::Preprocessor &PP, const clang::ASTContext &AST,
                    const HostPreprocessor &Host,
                    std::function<bool(clang::SourceLocation)> IsUserCode);

/// Alters the user's files where they ask for nvcc's macros, so that nvcc too finds none.
void hideNvccMacros(clang::Preprocessor &PP, TokenRecorder &Tokens, Program &Out);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PARSER_HOSTMACROS_H
