// Notes where the user's files hold pragmas for other tools.

#ifndef ACC2CUDA_LIB_PARSER_FOREIGNPRAGMAS_H
#define ACC2CUDA_LIB_PARSER_FOREIGNPRAGMAS_H

#include "acc2cuda/Parser/TokenRecorder.h"

namespace acc2cuda {

/// Fills Source.Pragmas as the preprocessor runs.
void recordForeignPragmas(clang::Preprocessor &PP, const TokenRecorder &Tokens, SourceText &Source);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PARSER_FOREIGNPRAGMAS_H
