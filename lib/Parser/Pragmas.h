// Reads `#pragma acc` lines, and hands Clang a marker in place of each.

#ifndef ACC2CUDA_LIB_PARSER_PRAGMAS_H
#define ACC2CUDA_LIB_PARSER_PRAGMAS_H

#include "acc2cuda/Parser/TokenRecorder.h"

namespace acc2cuda {

/// The marker holds the directive's expressions, so that Clang types them in scope and in every
/// instantiation. Its own tokens all stand at the word `acc`:
///
///   a construct    if ((void)(a), (void)(n), sizeof(int)) ; else
///   a statement    if ((void)(a), (void)(n), sizeof(int)) ; else ;
///   declare        _Static_assert(sizeof((void)(a), sizeof(int)));
///   routine        nothing
class PragmaReader : public clang::PragmaHandler {
public:
  /// Replaces Clang's handler for `acc`. This object must outlive the parser.
  PragmaReader(clang::Preprocessor &PP, TokenRecorder &Tokens, Program &Out);

  void HandlePragma(clang::Preprocessor &PP, clang::PragmaIntroducer Introducer,
                    clang::Token &First) override;

  /// By the location of the word `acc`.
  llvm::DenseMap<clang::SourceLocation, const Directive *> Directives;
  /// One did not parse, without which the code that it governs would seem wrong too.
  bool LostContext = false;

private:
  bool takesStatement(const Directive &D) const;

  TokenRecorder &Tokens;
  Program &Out;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PARSER_PRAGMAS_H
