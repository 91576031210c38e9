// Lets Clang read NVIDIA's `if target`, and the macros of <nv/target> that stand for it.

#ifndef ACC2CUDA_LIB_PARSER_IFTARGET_H
#define ACC2CUDA_LIB_PARSER_IFTARGET_H

#include "acc2cuda/Parser/TokenRecorder.h"

namespace acc2cuda {

/// Under NVIDIA's names, each becomes `if (ACC2CUDA_IS_TARGET(...))`, in the output too. Sets
/// HasIfTarget at a use of the statement itself, which no other compiler reads. Call it before
/// parsing starts.
void readIfTarget(clang::Preprocessor &PP, TokenRecorder &Tokens, bool &HasIfTarget);

/// Takes `if constexpr (acc_on_device(...))` for a plain `if`, since one text serves both sides.
void readIfOnDevice(clang::Preprocessor &PP, TokenRecorder &Tokens, Program &Out,
                    bool &HasIfTarget);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PARSER_IFTARGET_H
