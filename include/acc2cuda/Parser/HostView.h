// Lets another layer have Clang read a text as the translator read its source.

#ifndef ACC2CUDA_PARSER_HOSTVIEW_H
#define ACC2CUDA_PARSER_HOSTVIEW_H

#include "acc2cuda/Parser/Parser.h"

namespace clang {
class CompilerInstance;
class FrontendAction;
class SourceLocation;
} // namespace clang

namespace acc2cuda {

/// Returns Clang's errors.
std::vector<Diagnostic> runClang(const ParserOptions &Options,
                                 std::unique_ptr<clang::FrontendAction> Action);

/// For the start of an action: shows the host compiler's macros and built-in functions to all files
/// but the toolchain's own.
void showHostView(clang::CompilerInstance &Compiler, const HostPreprocessor &Host,
                  std::function<bool(clang::SourceLocation)> IsUserCode);

} // namespace acc2cuda

#endif // ACC2CUDA_PARSER_HOSTVIEW_H
